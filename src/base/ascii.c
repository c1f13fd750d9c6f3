#include "base/ascii.h"

#include "base/lanes.h"

#include <stdint.h>
#include <string.h>

const unsigned char ascii_hex_plus_one[256] = {
    ['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, ['A'] = 11, 12, 13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16,
};

int ascii_compare(const char *left, const char *right) {
    while (*left && ascii_lower(*left) == ascii_lower(*right)) {
        left++;
        right++;
    }
    return (unsigned char)ascii_lower(*left) - (unsigned char)ascii_lower(*right);
}

bool ascii_equal(const char *left, const char *right) {
    return left && right && ascii_compare(left, right) == 0;
}

bool ascii_starts_with(const char *text, const char *prefix) {
    if (!text || !prefix)
        return false;
    while (*prefix && ascii_lower(*text) == ascii_lower(*prefix)) {
        text++;
        prefix++;
    }
    return !*prefix;
}

bool ascii_ends_with(const char *text, const char *suffix) {
    if (!text || !suffix)
        return false;
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && ascii_equal(text + length - suffix_length, suffix);
}

static inline uint64_t places_of(const char *text, char character) {
    struct lanes bytes = lanes_load(text);
    char other_case = (char)(ascii_is_letter(character) ? character ^ ('a' - 'A') : character);
    return lanes_bits(lanes_or(lanes_equal(bytes, character), lanes_equal(bytes, other_case)));
}

static inline bool stands_at(const char *text, const char *part, size_t part_length) {
    size_t same = 0;
    while (same < part_length && ascii_lower(text[same]) == ascii_lower(part[same]))
        same++;
    return same == part_length;
}

static inline const char *find_part(const char *text, size_t length, const char *part, size_t part_length) {
    if (!part_length || part_length > length)
        return NULL;
    size_t starts = length - part_length + 1;
    for (size_t at = 0; starts < LANE_COUNT && at < starts; at++)
        if (stands_at(text + at, part, part_length))
            return text + at;
    /* Only where the first and the last character fit. The last step overlaps the one before. */
    for (size_t next = 0; starts >= LANE_COUNT && next < starts; next += LANE_COUNT) {
        const char *at = text + (next + LANE_COUNT <= starts ? next : starts - LANE_COUNT);
        uint64_t places = places_of(at, *part) & places_of(at + part_length - 1, part[part_length - 1]);
        for (; places; places &= places - 1)
            if (stands_at(at + lanes_first(places), part, part_length))
                return at + lanes_first(places);
    }
    return NULL;
}

const char *ascii_find_within(const char *text, size_t length, const char *part) {
    return find_part(text, length, part, strlen(part));
}

const char *ascii_find(const char *text, const char *part) {
    return text && part ? ascii_find_within(text, strlen(text), part) : NULL;
}

static inline bool is_wildcard(char element, bool is_exact) {
    return element == '*' || element == '?' || (is_exact && element == '#');
}

/* How much of a text that is not empty one element of a pattern takes; 0 if it does not fit. */
static inline size_t element_length(char element, const char *text, bool is_exact) {
    if (is_exact && element == '#')
        return ascii_count_digits(text);
    return element == '?' || (is_exact ? element == *text : ascii_lower(element) == ascii_lower(*text));
}

static inline bool matches(const char *text, const char *pattern, bool is_exact) {
    if (!text || !pattern)
        return false;
    size_t length = 0;
    const char *after_star = NULL;
    const char *retry = NULL;
    const char *end = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            if (!*pattern)
                return true;
            retry = text;
        } else if ((length = element_length(*pattern, text, is_exact)) != 0) {
            pattern++;
            text += length;
        } else if (after_star) {
            pattern = after_star;
            size_t plain = 0;
            while (pattern[plain] && !is_wildcard(pattern[plain], is_exact))
                plain++;
            end = end ? end : text + strlen(text);
            text = retry = plain ? find_part(retry + 1, (size_t)(end - retry - 1), pattern, plain) : retry + 1;
            if (!text)
                return false;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

bool ascii_matches(const char *text, const char *pattern) {
    return matches(text, pattern, false);
}

bool ascii_matches_exactly(const char *text, const char *pattern) {
    return matches(text, pattern, true);
}

bool ascii_matches_any(const char *text, const char *const *patterns) {
    for (; *patterns; patterns++)
        if (ascii_matches(text, *patterns))
            return true;
    return false;
}

const char *ascii_lower_copy(struct arena *arena, const char *text) {
    char *copy = arena_alloc(arena, strlen(text) + 1);
    for (size_t i = 0; copy && text[i]; i++)
        copy[i] = ascii_lower(text[i]);
    return copy ? copy : "";
}
