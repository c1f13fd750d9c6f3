#include "model/module.h"

#include "base/ascii.h"
#include "base/hash.h"
#include "base/path.h"

#include <string.h>

const char *version_text(struct arena *arena, uint64_t version) {
    return arena_printf(arena, "%u.%u.%u.%u", (uint16_t)(version >> 48), (uint16_t)(version >> 32),
                        (uint16_t)(version >> 16), (uint16_t)version);
}

struct optional version_parse(const char *text) {
    struct optional version = {0};
    for (int shift = 48; shift >= 0 && text && ascii_is_digit(*text); shift -= 16) {
        uint64_t part = 0;
        for (; ascii_is_digit(*text); text++) {
            part = part * 10 + (uint64_t)(*text - '0');
            if (part > UINT16_MAX)
                return (struct optional){0};
        }
        version = optional_of(version.value | part << shift);
        if (*text++ != '.')
            break;
    }
    return version;
}

const char *category_name(enum category category) {
    static const char *const names[CATEGORY_COUNT] = {
        [CATEGORY_OWN] = "own",
        [CATEGORY_SYSTEM] = "system",
        [CATEGORY_HOST] = "host",
        [CATEGORY_RUNTIME] = "runtime",
        [CATEGORY_VERIFIER] = "verifier",
        [CATEGORY_ENGINE] = "engine",
        [CATEGORY_LIBRARY] = "library",
        [CATEGORY_GRAPHICS_DRIVER] = "graphics-driver",
        [CATEGORY_DRIVER] = "driver",
        [CATEGORY_SECURITY] = "security",
        [CATEGORY_OVERLAY] = "overlay",
        [CATEGORY_INPUT_METHOD] = "input-method",
        [CATEGORY_SHELL_EXTENSION] = "shell-extension",
        [CATEGORY_HOOK] = "hook",
    };
    return names[category];
}

const char *unit_kind_name(enum unit_kind kind) {
    static const char *const names[] = {
        [UNIT_MODULE] = "module", [UNIT_ASSEMBLY] = "assembly", [UNIT_PACKAGE] = "package", [UNIT_SCRIPT] = "script"};
    return names[kind];
}

const char *symbol_source_name(enum symbol_source source) {
    static const char *const names[] = {
        [SYMBOLS_MISSING] = "missing", [SYMBOLS_MISMATCHED] = "mismatched", [SYMBOLS_EXPORTS] = "exports",
        [SYMBOLS_COFF] = "coff",       [SYMBOLS_BREAKPAD] = "breakpad",     [SYMBOLS_PDB] = "pdb",
        [SYMBOLS_DWARF] = "dwarf",
    };
    return names[source];
}

bool module_is_messenger(const struct module *module) {
    return module && (module->category == CATEGORY_SYSTEM || module->category == CATEGORY_HOST ||
                      module->category == CATEGORY_RUNTIME || module->category == CATEGORY_VERIFIER);
}

bool module_is_intruder(const struct module *module) {
    return module && !module->is_main && module->category >= CATEGORY_SECURITY;
}

bool module_contains(const struct module *module, uint64_t address) {
    return module->base.known && address >= module->base.value && address - module->base.value < module->size;
}

bool module_is_extension(const char *extension, size_t length) {
    static const char *const usual[] = {".dll", ".exe", ".sys", ".ime", ".pyd",  ".drv",  ".ocx",    ".cpl",
                                        ".scr", ".ax",  ".acm", ".asi", ".node", ".xll",  ".bpl",    ".vst3",
                                        ".xpl", ".aex", ".8bf", ".mll", ".arx",  ".clap", ".mexw64", ".gup"};
    for (size_t i = 0; length > 1 && i < COUNT_OF(usual); i++)
        if (ascii_lower(extension[1]) == usual[i][1] && strlen(usual[i]) == length &&
            ascii_starts_with(extension, usual[i]))
            return true;
    return false;
}

/* The empty end of `name` where a dot only separates words, as in PaneHost.Worker. */
static const char *file_extension(const char *name) {
    const char *extension = path_extension(name);
    size_t length = strlen(extension);
    return module_is_extension(extension, length) ? extension : extension + length;
}

const char *module_file_name(struct arena *arena, const char *name) {
    return *file_extension(name) ? name : arena_printf(arena, "%s.dll", name);
}

void module_key(const char *name, char *key, size_t size) {
    const char *end = file_extension(name);
    size_t length = 0;
    for (name = path_name(name); name < end && length + 1 < size; name++)
        key[length++] = (char)(*name == '-' || *name == '.' || *name == ' ' || *name == '+' ? '_' : ascii_lower(*name));
    key[length] = '\0';
}

uint64_t module_key_hash(const char *name) {
    char key[MODULE_KEY_SIZE];
    module_key(name, key, sizeof key);
    return hash_text(0, key);
}

bool module_names_agree(const char *left, const char *right) {
    const char *left_extension = file_extension(left);
    const char *right_extension = file_extension(right);
    if (*left_extension && *right_extension && !ascii_equal(left_extension, right_extension))
        return false;
    char left_key[MODULE_KEY_SIZE];
    char right_key[MODULE_KEY_SIZE];
    module_key(left, left_key, sizeof left_key);
    module_key(right, right_key, sizeof right_key);
    return strcmp(left_key, right_key) == 0;
}
