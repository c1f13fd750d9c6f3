/* UTF-8 and UTF-16. Whatever is not valid becomes U+FFFD. */
#ifndef BASE_UTF_H
#define BASE_UTF_H

#include "base/arena.h"
#include "base/cursor.h"

enum {
    UTF_REPLACEMENT = 0xFFFD,
    UTF8_LONGEST = 4,
};

/* Writes one code point and returns its length. */
size_t utf8_write(uint32_t code_point, char bytes[UTF8_LONGEST]);

/* Reads one code point, and always advances while bytes are left. */
uint32_t utf8_next(struct cursor *cursor);

/* The code point that starts with `unit`. It takes `next` too if it is above UINT16_MAX. */
uint32_t utf16_combine(uint32_t unit, uint32_t next);

/* The greatest length up to `most` that cuts no character. The text must have a byte at `most`. */
static inline size_t utf8_boundary(const char *text, size_t most) {
    while (most && (text[most] & 0xC0) == 0x80)
        most--;
    return most;
}

bool utf8_is_valid(struct slice bytes);

/* Valid UTF-8 copies, up to the first NUL. Never NULL. */
const char *utf8_copy(struct arena *arena, struct slice bytes);
const char *utf16_copy(struct arena *arena, struct slice little_endian);

/* A file's text without its byte order mark. Windows PowerShell writes UTF-16 when output is sent to a file. */
struct slice utf8_of_marked(struct arena *arena, struct slice text);

#endif
