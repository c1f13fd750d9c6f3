/* Reads JSON front to back without building a tree, so that what is not wanted costs next to nothing.
 *
 * Each call that reads a value passes over one of another type, and gives "unknown". Text that ends early or is not
 * JSON sets `failed`, which stays set and ends every loop. What is passed over is checked only for balance. */
#ifndef BASE_JSON_SCAN_H
#define BASE_JSON_SCAN_H

#include "base/arena.h"
#include "base/optional.h"
#include "base/slice.h"

struct json_scan {
    struct slice text;
    size_t at;
    struct arena *arena; /* for strings */
    bool failed;
};

/* The first character of the next value, which tells its type; 0 at the end. */
char json_scan_peek(struct json_scan *scan);

/* Whether the next value is an object, or an array. If so, go through it to its end with the next two. */
bool json_scan_object(struct json_scan *scan);
bool json_scan_array(struct json_scan *scan);

/* False at the end of the object or array. Otherwise read or skip exactly one value. Keys are not unescaped. */
bool json_scan_member(struct json_scan *scan, struct slice *key);
bool json_scan_item(struct json_scan *scan);

#define JSON_KEY_IS(key, literal) ((key).size == sizeof(literal) - 1 && memcmp((key).data, literal, (key).size) == 0)

/* Passes over exactly this text if it comes next: a short cut to a member's value, as in ,"name": */
#define JSON_SCAN_PASS(scan, literal) json_scan_pass((scan), (literal), sizeof(literal) - 1)

static inline bool json_scan_pass(struct json_scan *scan, const char *text, size_t size) {
    if (scan->text.size - scan->at < size || memcmp(scan->text.data + scan->at, text, size) != 0)
        return false;
    scan->at += size;
    return true;
}

/* A string in the arena, without any \u0000; or NULL. */
const char *json_scan_text(struct json_scan *scan);

/* A string as it is written, without its quotes; empty for anything else. */
struct slice json_scan_raw_text(struct json_scan *scan);

/* A whole number that is not negative, or a string of "0x" and hex digits. */
struct optional json_scan_number(struct json_scan *scan);

bool json_scan_flag(struct json_scan *scan);

/* Returns the text of the value. */
struct slice json_scan_skip(struct json_scan *scan);

/* Whether all was well, and only white space is left. */
bool json_scan_finished(struct json_scan *scan);

#endif
