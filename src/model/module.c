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

/* The usual ones come first, and then those of plug-ins. */
static const char *const extensions[] = {".dll", ".exe", ".sys", ".ime",  ".pyd", ".drv",  ".ocx",    ".cpl",
                                         ".scr", ".ax",  ".acm", ".node", ".bpl", ".asi",  ".xll",    ".vst3",
                                         ".xpl", ".aex", ".8bf", ".mll",  ".arx", ".clap", ".mexw64", ".gup"};

enum {
    USUAL_EXTENSIONS = 13
};

static bool is_among(const char *extension, size_t length, size_t count) {
    for (size_t i = 0; length > 1 && i < count; i++)
        if (ascii_lower(extension[1]) == extensions[i][1] && strlen(extensions[i]) == length &&
            ascii_starts_with(extension, extensions[i]))
            return true;
    return false;
}

bool module_is_extension(const char *extension, size_t length) {
    return is_among(extension, length, COUNT_OF(extensions));
}

/* Returns the extension that it left out, if that is one of the first `count`. Other dots only separate words, as in
 * PaneHost.Worker. */
static const char *make_key(const char *name, size_t count, char *key, size_t size) {
    const char *end = path_extension(name);
    end += is_among(end, strlen(end), count) ? 0 : strlen(end);
    size_t length = 0;
    for (name = path_name(name); name < end && length + 1 < size; name++)
        key[length++] = (char)(*name == '-' || *name == '.' || *name == ' ' || *name == '+' ? '_' : ascii_lower(*name));
    key[length] = '\0';
    return end;
}

void module_key(const char *name, char *key, size_t size) {
    (void)make_key(name, USUAL_EXTENSIONS, key, size);
}

uint64_t module_name_hash(const char *name) {
    char key[MODULE_KEY_SIZE] = "";
    (void)make_key(name, COUNT_OF(extensions), key, sizeof key);
    return hash_text(0, key);
}

bool module_names_agree(const char *left, const char *right) {
    char left_key[MODULE_KEY_SIZE];
    char right_key[MODULE_KEY_SIZE];
    const char *left_extension = make_key(left, COUNT_OF(extensions), left_key, sizeof left_key);
    const char *right_extension = make_key(right, COUNT_OF(extensions), right_key, sizeof right_key);
    return strcmp(left_key, right_key) == 0 &&
           (!*left_extension || !*right_extension || ascii_equal(left_extension, right_extension));
}
