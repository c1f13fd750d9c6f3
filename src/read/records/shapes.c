#include "read/records/shapes.h"

#include "base/ascii.h"
#include "codes/codes.h"

#include <string.h>

enum {
    LONGEST_PATH = 400,
    STATUS_DIGITS = 8,
    VERSION_PARTS = 4,
};

static bool is_name_character(char character) {
    return shape_is_word_character(character) || (character && strchr("-.+~$", character));
}

bool shape_is_path_start(const char *text, const char *at) {
    if (at > text && (shape_is_word_character(at[-1]) || at[-1] == ':'))
        return false;
    if (at[0] == '\\')
        return at[1] == '\\' && shape_is_word_character(at[2]) && (at == text || strchr(" \"'>", at[-1]));
    return ascii_is_letter(at[0]) && at[1] == ':' && (at[2] == '\\' || (at[2] == '/' && at[3] != '/'));
}

/* A path that opens after an apostrophe ends at one, and an extension that stands alone is a word of prose. */
static bool runs_into_prose(const char *text, const char *path, const char *dot) {
    bool is_quoted = path > text && path[-1] == '\'';
    for (const char *at = path; at < dot; at++)
        if ((is_quoted && at[0] == '\'' && at[1] == ' ') || (*at == ' ' && at[1] == '.' && at[2] >= 'a'))
            return true;
    return false;
}

/* A name has no spaces, unless it ends a full path. */
static const char *file_start(const char *text, const char *dot) {
    const char *start = dot;
    while (start > text && is_name_character(start[-1]))
        start--;
    for (const char *at = start; dot - at < LONGEST_PATH; at--) {
        if (shape_is_path_start(text, at))
            return runs_into_prose(text, at, dot) ? start : at;
        if (at == text || strchr("\"<>|*?", at[-1]) || (at[-1] == ':' && *at != '\\' && *at != '/'))
            break;
    }
    while (start < dot && *start == '.')
        start++;
    return start;
}

struct span shape_file(const char *text) {
    for (const char *dot = text ? strchr(text, '.') : NULL; dot; dot = strchr(dot + 1, '.')) {
        const char *end = dot + 1;
        while (shape_is_word_character(*end))
            end++;
        bool continues = *end == '\\' || (*end == '.' && ascii_is_letter(end[1]) && end[1] >= 'a');
        if (dot > text && !continues && span_is_module_file((struct span){dot - 1, (size_t)(end - dot) + 1})) {
            const char *start = file_start(text, dot);
            if (start < dot)
                return span_between(start, end);
        }
    }
    return (struct span){0};
}

struct span shape_program(const char *text) {
    struct span file = shape_file(text);
    while (file.length && !span_ends_with(file, ".exe"))
        file = shape_file(span_end(file));
    return file;
}

struct span shape_version(const char *text) {
    for (const char *at = text; at && *at;) {
        if (!ascii_is_digit(*at)) {
            at++;
            continue;
        }
        const char *start = at;
        int parts = 1;
        for (; ascii_is_digit(*at) || (*at == '.' && ascii_is_digit(at[1])); at++)
            parts += *at == '.';
        if (parts == VERSION_PARTS && (start == text || !is_name_character(start[-1])) && !shape_is_word_character(*at))
            return span_between(start, at);
    }
    return (struct span){0};
}

struct span shape_hex(const char *text, size_t reach) {
    for (const char *at = text; at && *at && (size_t)(at - text) <= reach; at++) {
        if (at[0] == '0' && ascii_lower(at[1]) == 'x' && (at == text || !shape_is_word_character(at[-1])) &&
            scan_hex_digits(at))
            return span_between(at, scan(at, "%x", NULL));
    }
    return (struct span){0};
}

struct span shape_quoted(const char *text) {
    static const char *const quotes[][2] = {{"\"\"", "\"\""}, {"\"", "\""}, {"«", "»"}, {"「", "」"}, {" '", "'"}};
    struct span first = {0};
    for (size_t i = 0; text && i < COUNT_OF(quotes); i++) {
        const char *start = strstr(text, quotes[i][0]);
        start = start ? start + strlen(quotes[i][0]) : NULL;
        const char *end = start ? strstr(start, quotes[i][1]) : NULL;
        if (end && end > start && (!first.start || start < first.start))
            first = span_between(start, end);
    }
    return first;
}

static struct optional whole_number(struct span span, const char *pattern) {
    uint64_t value = 0;
    const char *end = span.length ? scan(span.start, pattern, &value) : NULL;
    return end && end >= span_end(span) ? optional_of(value) : (struct optional){0};
}

struct optional shape_hex_value(struct span span) {
    return whole_number(span, "%x");
}

struct optional shape_decimal_value(struct span span) {
    return whole_number(span, "%d");
}

struct optional shape_status(struct span span) {
    const uint64_t severity_error = 0xC;
    struct optional code = shape_hex_value(span);
    unsigned digits = code.known ? scan_hex_digits(span.start) : 0;
    if (digits == STATUS_DIGITS - 1 || digits == STATUS_DIGITS + 1) {
        uint64_t rest = code.value ^ severity_error << 4 * (digits - 1);
        if (rest < 0x1000)
            return optional_of(severity_error << 4 * (STATUS_DIGITS - 1) | rest);
    }
    if (code.value >> 32 == UINT32_MAX)
        code.value &= UINT32_MAX;
    return code.value <= UINT32_MAX ? code : (struct optional){0};
}

static struct optional code_of_name(struct span word) {
    static const char *const accesses[] = {"_READ", "_WRITE", "_EXEC"}; /* Breakpad adds these */
    char name[64] = "";
    struct code code;
    for (size_t i = 0; i < COUNT_OF(accesses); i++)
        word.length -= span_ends_with(word, accesses[i]) ? strlen(accesses[i]) : 0;
    if (word.length >= sizeof name)
        return (struct optional){0};
    memcpy(name, word.start, word.length);
    return code_by_name(name, &code) && code.family == CODE_NTSTATUS ? optional_of(code.value) : (struct optional){0};
}

struct optional shape_exception_code(struct span word) {
    if (word.length < STATUS_DIGITS - 1)
        return (struct optional){0};
    if (ascii_starts_with(word.start, "STATUS_") || ascii_starts_with(word.start, "EXCEPTION_"))
        return code_of_name(word);
    bool may_be_decimal =
        word.length > STATUS_DIGITS + 1 && (*word.start == '-' || (*word.start > '0' && *word.start <= '9'));
    struct optional number = may_be_decimal ? shape_decimal_value(word) : (struct optional){0};
    if (number.value >> 32 == UINT32_MAX)
        number.value &= UINT32_MAX;
    if (!number.known)
        number = shape_status(span_between(word.start + (*word.start == '-'), span_end(word)));
    return number.value > UINT16_MAX && number.value <= UINT32_MAX ? number : (struct optional){0};
}

struct span shape_fault_words(const char *text, struct optional *code) {
    static const struct {
        const char *words;
        uint32_t code;
    } faults[] = {{"access violation", 0xC0000005},
                  {"access_violation", 0xC0000005},
                  {"page fault on", 0xC0000005},
                  {"stack overflow", 0xC00000FD},
                  {"illegal instruction", 0xC000001D},
                  {"privileged instruction", 0xC0000096},
                  {"divide by zero", 0xC0000094},
                  {"division by zero", 0xC0000094},
                  {"Zugriffsverletzung", 0xC0000005},
                  {"Violation d'accès", 0xC0000005},
                  {"int divide by zero", 0xC0000094},
                  {"page error", 0xC0000006},
                  {"り違反", 0xC0000005},
                  {"み違反", 0xC0000005},
                  {"арушение доступа", 0xC0000005},
                  {"Violación de acceso", 0xC0000005},
                  {"Violazione di accesso", 0xC0000005},
                  {"访问冲突", 0xC0000005}};
    struct span first = {0};
    for (size_t i = 0, length = text ? strlen(text) : 0; length && i < COUNT_OF(faults); i++) {
        const char *words = ascii_find_within(text, length, faults[i].words);
        if (words && (!first.start || words < first.start)) {
            first = (struct span){words, strlen(faults[i].words)};
            *code = optional_of(faults[i].code);
        }
    }
    return first;
}

bool shape_is_exception_code(uint64_t value) {
    struct code code;
    return value <= UINT32_MAX &&
           (value > INT32_MAX || (value > UINT16_MAX << 8 && code_by_value(CODE_NTSTATUS, (uint32_t)value, &code)));
}

bool shape_is_fatal_code(uint64_t value) {
    static const uint32_t fatal_codes[] = {
        0xC0000005, 0xC0000006, 0xC000001D, 0xC000008C, 0xC000008E, 0xC0000090, 0xC0000094, 0xC0000096,
        0xC00000FD, 0xC0000374, 0xC0000409, 0xC0000417, 0xC000041D, 0xC0000420, 0xC0000602, 0xC000027B,
        0xE0434352, 0xE0434F4D, 0xE06D7363, 0x0EEDFADE, 0xC06D007E, 0xC06D007F, 0xC0000135, 0xC0000138,
        0xC0000139, 0xC0000142, 0xC000007B, 0xC000012F, 0xC0150002,
    };
    for (size_t i = 0; value > UINT16_MAX && i < COUNT_OF(fatal_codes); i++)
        if (fatal_codes[i] == value)
            return true;
    return false;
}

struct optional shape_win32_error(const char *message) {
    static const char *const leads[] = {"%%",      "WinError ", "error code: ", "error code ", "error: ",    "error = ",
                                        "error ",  "Fehler ",   "erreur ",      "erro ",       "шибка ",     "错误 ",
                                        "errore ", "エラー ",   "łąd ",         "LastError: ", "LastError=", NULL};
    const uint64_t hresult_from_win32 = 0x80070000;
    struct optional hex = shape_hex_value(shape_hex(message, SIZE_MAX));
    if ((hex.value & ~(uint64_t)UINT16_MAX) == hresult_from_win32)
        return optional_of(hex.value & UINT16_MAX);
    for (size_t i = 0; leads[i]; i++) {
        uint64_t value = 0;
        const char *lead = ascii_find(message, leads[i]);
        const char *number = lead ? lead + strlen(leads[i]) : NULL;
        if (scan(number, ascii_starts_with(number, "0x") ? "%x" : "%d", &value) && value <= UINT32_MAX)
            return optional_of(value);
    }
    static const char *const no_module[] = {SHAPE_NO_MODULE_WORDS, NULL};
    if (shape_phrase(message, no_module))
        return optional_of(126);
    struct code code;
    if (message && code_by_message(message, &code) && code.family == CODE_WIN32)
        return optional_of(code.value);
    return (struct optional){0};
}

enum arch shape_arch(struct span word) {
    if (span_is(word, "x86") || span_is(word, "wow32"))
        return ARCH_X86;
    if (span_is(word, "x64") || span_is(word, "amd64"))
        return ARCH_X64;
    return span_is(word, "arm64") ? ARCH_ARM64 : ARCH_UNKNOWN;
}

static uint64_t letter_bit(char character) {
    return UINT64_C(1) << (uint8_t)ascii_lower(character) % 64;
}

const char *shape_phrase(const char *text, const char *const *phrases) {
    enum {
        LONGEST_SHORT = 40 /* a text that lacks most letters, and is too short for a quick search */
    };
    size_t length = text ? strlen(text) : 0;
    uint64_t letters = 0;
    for (size_t i = 0; length <= LONGEST_SHORT && i < length; i++)
        letters |= letter_bit(text[i]);
    const char *first = NULL;
    for (; length && *phrases; phrases++) {
        const char *lacking = length > LONGEST_SHORT ? "" : *phrases;
        while (*lacking && (letters & letter_bit(*lacking)))
            lacking++;
        const char *found = *lacking ? NULL : ascii_find_within(text, length, *phrases);
        if (found && (!first || found < first))
            first = found;
    }
    return first;
}
