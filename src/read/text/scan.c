#include "read/text/scan.h"

#include "base/ascii.h"
#include "model/module.h"

#include <string.h>

static const char *skip_space(const char *text) {
    return *text == ' ' ? text + 1 : text;
}

static unsigned take_digits(const char *text, uint64_t *value) {
    uint64_t sum = *value;
    unsigned count = 0;
    for (int digit = 0; count <= 16 && (digit = ascii_hex_value(text[count])) >= 0; count++)
        sum = sum << 4 | (unsigned)digit;
    *value = sum;
    return count;
}

static const char *take_hex(const char *text, uint64_t *value, unsigned *digits) {
    for (int prefixes = 0; prefixes < 2 && text[0] == '0' && ascii_lower(text[1]) == 'x'; prefixes++)
        text += 2;
    *value = 0;
    *digits = take_digits(text, value);
    text += *digits;
    uint64_t whole = *value;
    if (*digits && *digits <= 8 && (*text == '`' || *text == '\'') && take_digits(text + 1, &whole) == 8) {
        *value = whole;
        *digits += 8;
        text += 1 + 8;
    }
    return *digits && *digits <= 16 && !ascii_is_letter(*text) && *text != '_' ? text : NULL;
}

static const char *take_decimal(const char *text, uint64_t *value) {
    enum {
        MOST_DIGITS = 20
    };
    bool negative = *text == '-';
    const char *start = text + negative;
    *value = 0;
    for (text = start; ascii_is_digit(*text); text++) {
        if (text - start == MOST_DIGITS || *value > (UINT64_MAX - (uint64_t)(*text - '0')) / 10)
            return NULL;
        *value = *value * 10 + (uint64_t)(*text - '0');
    }
    if (negative)
        *value = (0 - *value) & UINT32_MAX;
    return text > start ? text : NULL;
}

static const char *take_number(const char *text, char conversion, uint64_t *output) {
    uint64_t value = 0;
    unsigned digits = 0;
    text = conversion == 'd' ? take_decimal(text, &value) : take_hex(text, &value, &digits);
    if (conversion == 'a' && digits != 8 && digits != 16)
        return NULL;
    if (text && output)
        *output = value;
    return text;
}

/* Matches the pattern up to its next conversion, and moves it there. */
static inline const char *take_plain(const char *text, const char **pattern) {
    const char *at = *pattern;
    for (; *at && *at != '%'; at++) {
        if (*text == *at || ((*text ^ *at) == 'a' - 'A' && ascii_is_letter(*at)))
            text++;
        else if (*at != ' ')
            return NULL;
    }
    *pattern = at;
    return text;
}

static const char *find_plain(const char *text, const char *pattern) {
    pattern = skip_space(pattern);
    if (!*pattern || *pattern == '%')
        return text + strlen(text);
    const char firsts[] = {*pattern, (char)(*pattern ^ ('a' - 'A')), '\0'};
    for (; (text = ascii_is_letter(*pattern) ? strpbrk(text, firsts) : strchr(text, *pattern)) != NULL; text++)
        if (take_plain(text, &(const char *){pattern}))
            return text;
    return NULL;
}

static const char *take_span(const char *text, char conversion, const char *rest, struct span *output) {
    const char *end = conversion == 'w' ? text + strcspn(text, " ") : find_plain(text, rest);
    if (!end || (conversion == 'w' && end == text))
        return NULL;
    if (output)
        *output = span_between(text, end);
    return end;
}

/* Most calls of scan end here. */
static bool starts_otherwise(const char *text, const char *pattern) {
    if (*pattern == ' ' && pattern[1] != ' ') {
        text = skip_space(text);
        pattern++;
    }
    if (*pattern == '%')
        return pattern[1] == 'd' && *text != '-' && !ascii_is_digit(*text);
    return *pattern > ' ' && ascii_lower(*text) != ascii_lower(*pattern);
}

const char *scan(const char *text, const char *pattern, ...) {
    if (!text || starts_otherwise(text, pattern))
        return NULL;
    va_list outputs;
    va_start(outputs, pattern);
    while (text && *pattern) {
        if (*pattern != '%') {
            text = take_plain(text, &pattern);
            continue;
        }
        char conversion = pattern[1];
        pattern += 2;
        if (conversion == '$')
            text = *text ? NULL : text;
        else if (conversion == '*')
            text = find_plain(text, pattern);
        else if (conversion == 's' || conversion == 'w')
            text = take_span(text, conversion, pattern, va_arg(outputs, struct span *));
        else
            text = take_number(text, conversion, va_arg(outputs, uint64_t *));
    }
    va_end(outputs);
    return text ? skip_space(text) : NULL;
}

const char *scan_label(const char *text, const char *label) {
    if (!ascii_starts_with(text, label))
        return NULL;
    text += strlen(label);
    if (*text && !strchr(" :=", *text))
        return NULL;
    text = skip_space(text);
    return skip_space(*text == ':' || *text == '=' ? text + 1 : text);
}

const char *scan_value(const char *text) {
    const char *colon = text ? strchr(text, ':') : NULL;
    if (!colon)
        return NULL;
    bool of_drive = colon > text && ascii_is_letter(colon[-1]) && (colon[1] == '\\' || colon[1] == '/') &&
                    (colon - 1 == text || colon[-2] == ' ');
    return of_drive ? NULL : skip_space(colon + 1);
}

unsigned scan_hex_digits(const char *text) {
    uint64_t value = 0;
    unsigned digits = 0;
    return text && take_hex(text, &value, &digits) ? digits : 0;
}

bool span_is_module_file(struct span name) {
    size_t dot = name.length;
    while (dot && ascii_is_letter_or_digit(name.start[dot - 1]))
        dot--;
    if (dot < 2 || dot == name.length || name.start[--dot] != '.')
        return false;
    return module_is_extension(name.start + dot, name.length - dot);
}

struct span span_of(const char *text) {
    return (struct span){text, text ? strlen(text) : 0};
}

struct span span_between(const char *start, const char *end) {
    while (start < end && *start == ' ')
        start++;
    while (start < end && end[-1] == ' ')
        end--;
    return (struct span){start, start < end ? (size_t)(end - start) : 0};
}

bool span_is(struct span span, const char *text) {
    return span.length == strlen(text) && span_ends_with(span, text);
}

bool span_ends_with(struct span span, const char *suffix) {
    size_t length = strlen(suffix);
    return span.start && span.length >= length && ascii_starts_with(span.start + span.length - length, suffix);
}

const char *span_copy(struct arena *arena, struct span span) {
    return span.length ? arena_copy_n(arena, span.start, span.length) : NULL;
}
