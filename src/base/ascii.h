/* Comparisons that fold ASCII letters only, so that no result depends on the host's locale.
 * NULL stands for unknown text, and matches nothing. */
#ifndef BASE_ASCII_H
#define BASE_ASCII_H

#include "base/arena.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline bool ascii_is_upper(char character) {
    return character >= 'A' && character <= 'Z';
}

static inline char ascii_lower(char character) {
    return (char)(ascii_is_upper(character) ? character + ('a' - 'A') : character);
}

static inline bool ascii_is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline bool ascii_is_letter(char character) {
    return (unsigned char)((character | ('a' - 'A')) - 'a') <= 'z' - 'a';
}

static inline bool ascii_is_letter_or_digit(char character) {
    return (int)ascii_is_letter(character) | (int)ascii_is_digit(character); /* without a branch */
}

static inline size_t ascii_count_digits(const char *text) {
    size_t count = 0;
    while (ascii_is_digit(text[count]))
        count++;
    return count;
}

/* A table, because digits and letters mix at random. */
extern const unsigned char ascii_hex_plus_one[256];

/* 0 to 15, or -1. */
static inline int ascii_hex_value(char character) {
    return ascii_hex_plus_one[(unsigned char)character] - 1;
}

enum {
    ASCII_HEX_SIZE = sizeof "ffffffffffffffff"
};

/* As %x, where printf would take most of the time. The text lies at the end of `room`. */
static inline const char *ascii_hex(uint64_t number, char room[ASCII_HEX_SIZE]) {
    char *start = room + ASCII_HEX_SIZE - 1;
    *start = '\0';
    do
        *--start = "0123456789abcdef"[number & 0xF];
    while (number >>= 4);
    return start;
}

/* Orders like strcmp. Neither may be NULL. */
int ascii_compare(const char *left, const char *right);

bool ascii_equal(const char *left, const char *right);

/* The same, but unknown text equals unknown text. */
static inline bool ascii_same(const char *left, const char *right) {
    return left == right || ascii_equal(left, right);
}

bool ascii_starts_with(const char *text, const char *prefix);
bool ascii_ends_with(const char *text, const char *suffix);

/* The first occurrence of `part`, or NULL. */
const char *ascii_find(const char *text, const char *part);

/* The same in a text whose length is known. Neither may be NULL. */
const char *ascii_find_within(const char *text, size_t length, const char *part);

/* The first byte before `end` that is in `set` or is NUL, or else `end`. */
static inline const char *ascii_find_any(const char *start, const char *end, const char *set) {
    while (start < end && !strchr(set, *start))
        start++;
    return start;
}

/* Whether all of `text` fits `pattern`, in which * is any run of bytes and ? any one byte. */
bool ascii_matches(const char *text, const char *pattern);

/* The same against each of a NULL-terminated list. */
bool ascii_matches_any(const char *text, const char *const *patterns);

/* As ascii_matches, but case counts, and # is a whole run of digits. */
bool ascii_matches_exactly(const char *text, const char *pattern);

/* Neither `text` nor the result is NULL. */
const char *ascii_lower_copy(struct arena *arena, const char *text);

#endif
