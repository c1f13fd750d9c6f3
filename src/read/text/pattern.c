#include "read/text/pattern.h"

#include "base/ascii.h"
#include "read/records/shapes.h"

enum {
    MOST_STARTS_TRIED = 16,
};

static bool at_capture(const char *pattern) {
    return *pattern == '{' && capture_at(pattern, &(const char *){NULL}) != CAPTURE_NONE;
}

/* Matches the plain text at `*pattern`, and passes it. */
static const char *take_literal(const char *text, const char **pattern) {
    const char *at = *pattern;
    for (; *at && !at_capture(at); at++) {
        if (*at == ' ' && *text != ' ' && at > *pattern && (uint8_t)at[-1] >= 'A' &&
            (at[1] == '{' || ascii_is_letter(at[1])) && *text > '@')
            return NULL; /* it would split a word */
        if (*at == ' ')
            text += *text == ' ';
        else if (ascii_lower(*text++) != ascii_lower(*at))
            return NULL;
    }
    *pattern = at;
    return text;
}

/* Where the text that a capture takes ends: at the pattern's next plain text, else at a space or the line's end. A
 * drive's colon is part of its path. */
static const char *find_literal(const char *text, const char *pattern) {
    const char *literal = pattern + (*pattern == ' ');
    if (!*literal || at_capture(literal))
        return text + (literal > pattern && *literal && literal[1] != '$' ? strcspn(text, " ") : strlen(text));
    bool needs_space = literal > pattern && ascii_is_letter(*literal);
    for (const char *at = text; *at; at++)
        if (ascii_lower(*at) == ascii_lower(*literal) && !(*at == ':' && (at[1] == '\\' || at[1] == '/')) &&
            !(needs_space && at > text && at[-1] != ' ') && take_literal(at, &(const char *){literal}))
            return at;
    return NULL;
}

static const char *take_number(const char *text, enum capture capture, struct optional *number) {
    struct span words =
        capture == CAPTURE_CODE && ascii_is_letter(*text) ? shape_fault_words(text, number) : (struct span){0};
    if (words.start == text)
        return span_end(words);
    size_t length = 0;
    while (ascii_is_letter_or_digit(text[length]) || (!length && *text == '-') ||
           (capture == CAPTURE_CODE && text[length] == '_' && ascii_hex_value(text[1]) < 0 && *text > '9') ||
           (length == 8 && text[length] == '`'))
        length++;
    char word[64] = "";
    struct span span = span_of(length < sizeof word ? memcpy(word, text, length) : word);
    if (capture == CAPTURE_CODE)
        *number = shape_exception_code(span);
    else
        *number = capture >= CAPTURE_LINE ? shape_decimal_value(span) : shape_hex_value(span);
    return number->known ? text + length : NULL;
}

/* "ValueError", "socket.gaierror", "std::bad_alloc": a name of code, and not a plain word. */
static const char *take_type(const char *text) {
    const char *end = text;
    bool is_marked = false;
    for (; shape_is_word_character(*end) || *end == '.' ||
           (*end == ':' && (end[1] == ':' || (end > text && end[-1] == ':')));
         end++)
        is_marked |= end > text && ((ascii_is_upper(*end) && end[-1] >= 'a') || *end == '.' || *end == ':' ||
                                    (*end >= 'a' && end - text > 1 && end[-1] <= 'Z' && end[-2] <= 'Z'));
    struct span type = {text, (size_t)(end - text)};
    return ascii_is_letter(*text) && (is_marked || span_is(type, "Error") || span_is(type, "Exception")) ? end : NULL;
}

static bool match(const char *pattern, const char *text, struct captures *captures) {
    while (text && *pattern) {
        enum capture capture = capture_at(pattern, &pattern);
        if (capture == CAPTURE_NONE) {
            text = take_literal(text, &pattern);
            continue;
        }
        const char *start = text;
        if (capture <= CAPTURE_NUMBER)
            text = take_number(text, capture, &captures->numbers[capture]);
        else if (capture == CAPTURE_LINE_END)
            text = *text ? NULL : text;
        else
            text = capture == CAPTURE_TYPE ? take_type(text) : find_literal(text, pattern);
        if (text)
            captures->texts[capture] = span_between(start, text);
        if (text && capture == CAPTURE_PARAMETER && captures->parameter_count < BUGCHECK_PARAMETERS)
            captures->parameters[captures->parameter_count++] = captures->numbers[capture].value;
    }
    return text != NULL;
}

bool pattern_match(const char *patterns, const char *line, struct captures *captures) {
    for (const char *pattern = line ? patterns : NULL; pattern && *pattern; pattern = next_in_run(pattern)) {
        const char *rest = pattern;
        bool floats = pattern[0] == '{' && pattern[1] == '*' && pattern[2] == '}';
        rest += floats ? strlen("{*}") : 0;
        if (!floats && *rest != '{' && ascii_lower(*rest) != ascii_lower(*line))
            continue;
        const char *start = floats ? find_literal(line, rest) : line;
        for (int tried = 0; start && tried < MOST_STARTS_TRIED; tried++) {
            *captures = (struct captures){0};
            if (match(rest, start, captures))
                return true;
            start = floats && *start ? find_literal(start + 1, rest) : NULL;
        }
    }
    return false;
}
