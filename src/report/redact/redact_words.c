/* Which words are harmless, and what replaces the others. */
#include "report/redact/redactor.h"

#include "base/ascii.h"

#include <stdlib.h>

enum {
    KEY_SIZE = 160,
    SHORTEST_STEM = 3,
    ADDRESS_DIGITS = 12,
    LONGEST_SUFFIX_NUMBER = 3, /* "worker12", "d3d11" */
};

static const char *const subjects[SUBJECT_COUNT] = {"user", "machine", "folder", "file", "address"};

static bool make_key(const char *start, const char *end, char key[KEY_SIZE]) {
    if (start >= end || end - start >= KEY_SIZE)
        return false;
    while (start < end)
        *key++ = ascii_lower(*start++);
    *key = '\0';
    return true;
}

unsigned redact_term(const char *start, const char *end) {
    char key[KEY_SIZE];
    if (!make_key(start, end, key))
        return 0;
    uint32_t hash = 0;
    for (const char *at = key; *at; at++)
        hash = hash * VOCABULARY_FACTOR + (uint8_t)*at;
    for (const struct vocabulary_term *term = &vocabulary_terms[hash % vocabulary_size]; term->kinds; term++)
        if (*key == vocabulary_text[term->text] && strcmp(key, vocabulary_text + term->text) == 0)
            return term->kinds;
    return 0;
}

/* What the report shows of a term, and the numbers of the placeholders that stand for it; 0 for none. */
struct learned {
    const char *key;
    unsigned lessons;
    size_t numbers[SUBJECT_COUNT];
};

void redact_learn_term(struct redactor *redactor, const char *start, const char *end, enum redact_lesson lesson) {
    char key[KEY_SIZE];
    struct learned *term =
        make_key(start, end, key) ? hash_map_get(&redactor->terms, &redactor->arena, key, sizeof *term) : NULL;
    if (term)
        term->lessons |= lesson;
}

unsigned redact_lessons(const struct redactor *redactor, const char *start, const char *end) {
    char key[KEY_SIZE];
    const struct learned *term = make_key(start, end, key) ? hash_map_find(&redactor->terms, key) : NULL;
    return term ? term->lessons : 0;
}

static bool is_word_byte(char byte) {
    return ascii_is_letter_or_digit(byte) || (byte & 0x80);
}

static const char *word_end(const char *start, const char *end) {
    while (start < end && is_word_byte(*start))
        start++;
    return start;
}

const char *redact_token_end(const char *start, const char *end) {
    const char *at = start;
    while (at < end && (is_word_byte(*at) || redact_is_one_of(*at, ".-_@:+!$%~#^")))
        at++;
    while (at > start && redact_is_one_of(at[-1], ".:!"))
        at--;
    return at;
}

void redact_learn_words(struct redactor *redactor, const char *start, const char *end, enum redact_lesson lesson) {
    for (const char *token = start; token < end; token++) {
        const char *token_end = redact_token_end(token, end);
        if (word_end(token, token_end) < token_end)
            redact_learn_term(redactor, token, token_end, lesson);
        while (token < token_end) {
            const char *stop = word_end(token, token_end);
            redact_learn_term(redactor, token, stop, lesson);
            token = stop + (stop < token_end);
        }
        while (token + 1 < end && redact_is_one_of(*token, ".:!") && redact_is_one_of(token[1], ".:!"))
            token++;
    }
}

static bool is_in_vocabulary(const char *start, const char *end) {
    static const char *const endings[][2] = {{"s", ""},   {"es", ""},   {"ed", ""},   {"d", ""},    {"ing", ""},
                                             {"ly", ""},  {"ing", "e"}, {"ies", "y"}, {"ied", "y"}, {"er", ""},
                                             {"er", "e"}, {"ion", "e"}, {"ion", ""}};
    char key[KEY_SIZE];
    if (redact_term(start, end) & TERM_HARMLESS)
        return true;
    for (size_t i = 0; i < COUNT_OF(endings) && make_key(start, end, key); i++) {
        size_t length = (size_t)(end - start);
        if (length < SHORTEST_STEM + strlen(endings[i][0]) || !ascii_ends_with(key, endings[i][0]))
            continue;
        length -= strlen(endings[i][0]);
        key[length] = *endings[i][1];
        if (redact_term(key, key + length + (key[length] != '\0')) & TERM_HARMLESS)
            return true;
    }
    return false;
}

/* "LoadLibraryW", "IOThread2". Random letters do not pass, since only the last part may be a single one. */
static bool is_harmless_compound(const char *start, const char *end) {
    for (int i = 0; i < LONGEST_SUFFIX_NUMBER && end > start && ascii_is_digit(end[-1]); i++)
        end--;
    bool has_long_part = false;
    for (const char *part = start, *at = start + 1; at <= end; at++) {
        if (at < end && !(ascii_is_upper(*at) && (!ascii_is_upper(at[-1]) || (at + 1 < end && at[1] >= 'a'))))
            continue;
        if (at - part == 1 ? at < end : !is_in_vocabulary(part, at))
            return false;
        has_long_part |= at - part >= SHORTEST_STEM;
        part = at;
    }
    return has_long_part;
}

static bool is_number(const char *start, const char *end) {
    bool is_hex = end - start > 2 && end - start <= 18 && ascii_starts_with(start, "0x");
    for (const char *at = is_hex ? start + 2 : start; at < end; at++)
        if (is_hex ? ascii_hex_value(*at) < 0 : !ascii_is_digit(*at))
            return false;
    return true;
}

/* A long hex number that is neither an address nor a pattern that fills memory may be a key. */
static bool is_random_number(const char *start, const char *end) {
    if (end - start <= (long)strlen("0x") + ADDRESS_DIGITS || !ascii_starts_with(start, "0x"))
        return false;
    uint64_t value = strtoull(start, NULL, 16);
    uint64_t top = value >> 4 * ADDRESS_DIGITS;
    return top && top != UINT16_MAX && value >> 32 != (value & UINT32_MAX);
}

/* Our own words are never a person's: a user named Steam leaves "the Steam Overlay" as it is. In a message, "will" in
 * lower case is taken for the verb. */
static bool is_harmless(const struct redactor *redactor, const char *start, const char *end, enum redact_voice voice) {
    bool is_known = (is_number(start, end) && (voice == VOICE_OURS || !is_random_number(start, end))) ||
                    is_in_vocabulary(start, end);
    if (is_known && (voice == VOICE_OURS || (voice == VOICE_MESSAGE && !ascii_is_upper(*start))))
        return true;
    unsigned lessons = redact_lessons(redactor, start, end);
    if (lessons)
        return voice == VOICE_OURS ? lessons & LESSON_CODE : lessons == LESSON_CODE;
    return is_known || is_harmless_compound(start, end);
}

bool redact_words_are_harmless(const struct redactor *redactor, const char *start, const char *end,
                               enum redact_voice voice) {
    for (const char *word = start; word < end; word++) {
        const char *stop = word_end(word, end);
        if (stop > word && !is_harmless(redactor, word, stop, voice))
            return false;
        word = stop;
    }
    return true;
}

void redact_put(struct redactor *redactor, const char *start, const char *end) {
    buffer_append(&redactor->out, start, (size_t)(end - start));
}

void redact_put_hidden(struct redactor *redactor) {
    struct buffer *out = &redactor->out;
    size_t size = strlen(REDACT_HIDDEN " ");
    if (out->size >= size && memcmp(out->data + out->size - size, REDACT_HIDDEN " ", size) == 0)
        buffer_truncate(out, out->size - 1);
    else
        buffer_append_text(out, REDACT_HIDDEN);
}

const char *redact_placeholder_end(const char *start, const char *end) {
    if (start >= end || *start != '[')
        return start;
    for (size_t i = 0; i <= SUBJECT_COUNT; i++) {
        const char *name = i < SUBJECT_COUNT ? subjects[i] : "hidden";
        if (strncmp(start + 1, name, strlen(name)) != 0)
            continue;
        const char *close = start + 1 + strlen(name);
        close += ascii_count_digits(close);
        return close < end && *close == ']' ? close + 1 : start;
    }
    return start;
}

void redact_put_placeholder(struct redactor *redactor, enum redact_subject subject, const char *start,
                            const char *end) {
    char key[KEY_SIZE] = "";
    if (redact_placeholder_end(start, end) == end) {
        redact_put(redactor, start, end);
        return;
    }
    (void)make_key(end - start < KEY_SIZE ? start : end - (KEY_SIZE - 1), end, key);
    struct learned *term = hash_map_get(&redactor->terms, &redactor->arena, key, sizeof *term);
    if (term && !term->numbers[subject])
        term->numbers[subject] = ++redactor->counts[subject];
    buffer_printf(&redactor->out, "[%s%.0zu]", subjects[subject],
                  term && term->numbers[subject] > 1 ? term->numbers[subject] : 0);
}
