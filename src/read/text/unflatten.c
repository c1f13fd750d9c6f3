#include "read/text/unflatten.h"

#include "base/ascii.h"
#include "base/compiler.h"
#include "read/text/scan.h"

#include <string.h>

enum {
    FEWEST_FRAMES = 3
};

static bool is_name_character(char character) {
    return ascii_is_letter_or_digit(character) || character == '_';
}

bool unflatten_is_needed(const char *line) {
    if (!strpbrk(line, "!+#"))
        return false;
    int names = 0;
    int offsets = 0;
    int hashes = 0;
    for (const char *at = line; (at = strchr(at + 1, '!'));)
        names += is_name_character(at[-1]) && is_name_character(at[1]);
    for (const char *at = line; (at = strchr(at + 1, '+'));)
        offsets += at[1] == '0' && at[2] == 'x';
    for (const char *at = line; (at = strchr(at + 1, '#'));)
        hashes += at[-1] == ' ' && (at[1] == ' ' || scan(at, "#%d 0x", NULL));
    return names >= FEWEST_FRAMES || offsets >= FEWEST_FRAMES || hashes >= FEWEST_FRAMES;
}

/* The numbers, tags and words that stand before a frame's name on its line. */
static bool leads_name(const char *word) {
    size_t length = strcspn(word, " ");
    struct span whole = {word, length};
    return (length > 1 && strspn(word, "0123456789abcdef`-") >= length) ||
           (scan(word, "0x%a", NULL) && word[length - 1] != '.') || span_is(whole, ":") || span_is(whole, "in") ||
           span_is(whole, "Frame]") || span_is(whole, "[Callstack]") || scan(word, "(Inline") ||
           span_is(whole, "Function)");
}

static bool starts_columns(const char *word) {
    const char *rest = scan_hex_digits(word) == 2 && word[2] == ' ' ? word + strlen("00 ") : word;
    return rest[1] != 'x' && (scan(rest, "%a %a", NULL, NULL) || scan(rest, "(Inline"));
}

static bool starts_name(const char *word) {
    size_t length = strcspn(word, " !([");
    return length && word[length] == '!' && is_name_character(word[length + 1]);
}

/* "STACK_TEXT:", or a bugcheck's "NAME_IN_CAPITALS (d1)". */
static bool is_label(const char *word) {
    const char *end = word;
    while (ascii_is_upper(*end) || *end == '_')
        end++;
    return memchr(word, '_', (size_t)(end - word)) && (*end == ':' || (scan(end, " (%x)", NULL) && !scan(end, " (0x")));
}

static bool is_opener(const char *word) {
    static const char *const openers[] = {"#",
                                          "(%x.%x):",
                                          "(gdb)",
                                          "[Inline",
                                          "[External",
                                          "[Frames",
                                          "[Switching",
                                          "%d:%d>",
                                          "%d Id: %x.",
                                          "Arg%d:",
                                          "ExceptionAddress:",
                                          "ExceptionCode:",
                                          "CritSec ",
                                          "LockCount",
                                          "OwningThread",
                                          "WaiterWoken",
                                          "Handle = 0x",
                                          "Thread ID =",
                                          "0x%a:",
                                          "Thread %d (",
                                          "Thread %d received",
                                          "Program received",
                                          "Starting program:",
                                          "Native frames:",
                                          "siginfo:",
                                          "[Callstack]",
                                          "0x%a - 0x",
                                          "0x%a (",
                                          "ERROR: Sym",
                                          "=====",
                                          "Unhandled exception",
                                          "WARNING: Stack",
                                          "Dynamic libraries:"};
    for (size_t i = 0; i < COUNT_OF(openers); i++)
        if ((*word == *openers[i] || (*openers[i] == '%' && ascii_is_digit(*word))) &&
            scan(word, openers[i], NULL, NULL))
            return true;
    return false;
}

static bool starts_line(const char *word, const char *previous) {
    if (is_opener(word) || is_label(word))
        return true;
    bool is_java_frame = (*word == 'C' || *word == 'V') && word[1] == ' ' && word[2] == '[';
    if (is_java_frame || scan(word, "Child-SP") || scan(word, "ChildEBP"))
        return *previous != '#';
    if (scan(word, "0x%a", NULL))
        return *previous != '#' && *previous != '[' && starts_name(scan(word, "%w", NULL));
    return (starts_columns(word) || starts_name(word)) && !leads_name(previous);
}

size_t unflatten_first(const char *line) {
    const char *previous = line;
    for (const char *space = strchr(line, ' '); space; space = strchr(space + 1, ' ')) {
        if (starts_line(space + 1, previous))
            return (size_t)(space - line);
        previous = space + 1;
    }
    return strlen(line);
}
