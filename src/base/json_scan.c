#include "base/json_scan.h"

#include "base/ascii.h"
#include "base/lanes.h"
#include "base/utf.h"

enum {
    ESCAPE_LENGTH = sizeof "\\u0000" - 1,
    MOST_HEX_DIGITS = 16,
    MOST_DIGITS = 19,
    BLOCK_SIZE = 64, /* bytes, each with a bit in a word */
};

static void fail(struct json_scan *scan) {
    scan->failed = true;
    scan->at = scan->text.size;
}

/* The next byte that is not white space; 0 at the end. */
static inline uint8_t peek(struct json_scan *scan) {
    for (; scan->at < scan->text.size; scan->at++) {
        uint8_t byte = scan->text.data[scan->at];
        if (byte > ' ' || (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t'))
            return byte;
    }
    return 0;
}

static inline bool accept(struct json_scan *scan, char wanted) {
    if (peek(scan) != (uint8_t)wanted)
        return false;
    scan->at++;
    return true;
}

/* Most strings are so short that a call to memchr costs more than the search. */
static inline const uint8_t *find_quote(const uint8_t *from, const uint8_t *end) {
    for (; end - from >= LANE_COUNT; from += LANE_COUNT) {
        uint64_t quotes = lanes_bits(lanes_equal(lanes_load(from), '"'));
        if (quotes)
            return from + lanes_first(quotes);
    }
    return memchr(from, '"', (size_t)(end - from));
}

/* Something that is no backslash must stand somewhere before the quote. */
static inline bool is_escaped(const uint8_t *quote) {
    const uint8_t *plain = quote;
    while (plain[-1] == '\\')
        plain--;
    return (quote - plain) % 2 != 0;
}

/* From behind the opening quote to behind the closing one. */
static inline struct slice finish_string(struct json_scan *scan) {
    const uint8_t *start = scan->text.data + scan->at;
    const uint8_t *end = scan->text.data + scan->text.size;
    for (const uint8_t *quote = start; (quote = find_quote(quote, end)) != NULL; quote++) {
        if (!is_escaped(quote)) {
            scan->at += (size_t)(quote - start) + 1;
            return slice_make(start, (size_t)(quote - start));
        }
    }
    fail(scan);
    return (struct slice){0};
}

/* A bit for each byte of a block. */
struct marks {
    uint64_t quotes;
    uint64_t backslashes;
    uint64_t brackets; /* and braces, opening or closing */
};

static inline void add_marks(struct marks *marks, const uint8_t *block, size_t offset) {
    struct lanes bytes = lanes_load(block + offset);
    struct lanes folded = lanes_or(bytes, lanes_all('{' - '['));
    marks->quotes |= lanes_bits(lanes_equal(bytes, '"')) << offset;
    marks->backslashes |= lanes_bits(lanes_equal(bytes, '\\')) << offset;
    marks->brackets |= lanes_bits(lanes_or(lanes_equal(folded, '{'), lanes_equal(folded, '}'))) << offset;
}

static inline struct marks marks_of(const uint8_t *block) {
    struct marks marks = {0};
    add_marks(&marks, block, 0);
    add_marks(&marks, block, 16);
    add_marks(&marks, block, 32);
    add_marks(&marks, block, 48);
    return marks;
}

/* Each bit becomes the parity of those up to it: between an opening quote and its closing one, that is 1. */
static inline uint64_t running_parity(uint64_t bits) {
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    return bits ^ bits << 32;
}

/* From behind the opening bracket. Most of a report is passed over here, so it takes a block at a time. */
static void finish_container(struct json_scan *scan) {
    uint64_t in_string = 0;
    size_t depth = 1;
    for (size_t at = scan->at; at < scan->text.size; at += BLOCK_SIZE) {
        const uint8_t *block = scan->text.data + at;
        uint8_t padded[BLOCK_SIZE];
        size_t left = scan->text.size - at;
        struct marks marks = marks_of(left < BLOCK_SIZE ? memcpy(memset(padded, 0, BLOCK_SIZE), block, left) : block);
        for (uint64_t doubts = marks.quotes & (marks.backslashes << 1 | (block[-1] == '\\')); doubts;
             doubts &= doubts - 1)
            marks.quotes ^= (uint64_t)is_escaped(block + lanes_first(doubts)) << lanes_first(doubts);
        in_string = running_parity(marks.quotes) ^ (0 - (in_string >> (BLOCK_SIZE - 1)));
        for (uint64_t brackets = marks.brackets & ~in_string; brackets; brackets &= brackets - 1) {
            size_t index = lanes_first(brackets);
            depth = block[index] == '{' || block[index] == '[' ? depth + 1 : depth - 1;
            if (!depth) {
                scan->at = at + index + 1;
                return;
            }
        }
    }
    fail(scan);
}

static bool is_bare(char character) {
    return ascii_is_letter_or_digit(character) || character == '-' || character == '+' || character == '.';
}

struct slice json_scan_skip(struct json_scan *scan) {
    uint8_t first = peek(scan);
    size_t start = scan->at;
    if (accept(scan, '"'))
        (void)finish_string(scan);
    else if (accept(scan, '{') || accept(scan, '['))
        finish_container(scan);
    else if (!is_bare((char)first))
        fail(scan);
    else
        while (scan->at < scan->text.size && is_bare((char)scan->text.data[scan->at]))
            scan->at++;
    return scan->failed ? (struct slice){0} : slice_part(scan->text, start, scan->at - start);
}

static bool enter(struct json_scan *scan, char opening) {
    if (accept(scan, opening))
        return true;
    (void)json_scan_skip(scan);
    return false;
}

char json_scan_peek(struct json_scan *scan) {
    return (char)peek(scan);
}

bool json_scan_object(struct json_scan *scan) {
    return enter(scan, '{');
}

bool json_scan_array(struct json_scan *scan) {
    return enter(scan, '[');
}

/* Nearly all keys are short, and stand as in ,"name": */
static inline bool take_compact_key(struct json_scan *scan, struct slice *key) {
    if (scan->text.size - scan->at < LANE_COUNT + 3)
        return false;
    const uint8_t *start = scan->text.data + scan->at + (scan->text.data[scan->at] == ',') + 1;
    uint64_t quotes = lanes_bits(lanes_equal(lanes_load(start), '"'));
    const uint8_t *end = start + (quotes ? lanes_first(quotes) : 0);
    if (start[-1] != '"' || !quotes || end[-1] == '\\' || end[1] != ':')
        return false;
    *key = slice_make(start, (size_t)(end - start));
    scan->at = (size_t)(end - scan->text.data) + 2;
    return true;
}

bool json_scan_member(struct json_scan *scan, struct slice *key) {
    if (take_compact_key(scan, key))
        return true;
    if (!accept(scan, ',') && accept(scan, '}'))
        return false;
    if (accept(scan, '"')) {
        *key = finish_string(scan);
        if (accept(scan, ':'))
            return true;
    }
    fail(scan);
    return false;
}

bool json_scan_item(struct json_scan *scan) {
    return !scan->failed && (accept(scan, ',') || !accept(scan, ']'));
}

struct slice json_scan_raw_text(struct json_scan *scan) {
    return enter(scan, '"') ? finish_string(scan) : (struct slice){0};
}

static inline struct optional parse_digits(struct slice digits, unsigned base) {
    uint64_t value = 0;
    for (size_t i = 0; i < digits.size; i++) {
        int digit = ascii_hex_value((char)digits.data[i]);
        if (digit < 0 || (unsigned)digit >= base)
            return (struct optional){0};
        value = value * base + (unsigned)digit;
    }
    bool fits = digits.size && digits.size <= (base == 16 ? MOST_HEX_DIGITS : MOST_DIGITS);
    return fits ? optional_of(value) : (struct optional){0};
}

/* The UTF-16 unit of the \u escape at `at`, if there is one. */
static struct optional escaped_unit(struct slice raw, size_t at) {
    if (!slice_holds(raw, at, ESCAPE_LENGTH) || !slice_starts_with(slice_from(raw, at), "\\u"))
        return (struct optional){0};
    return parse_digits(slice_part(raw, at + 2, ESCAPE_LENGTH - 2), 16);
}

/* Reads the escape at `*at`. */
static uint32_t unescape(struct slice raw, size_t *at) {
    static const char letters[] = "bfnrt";
    struct optional unit = escaped_unit(raw, *at);
    if (!unit.known) {
        char letter = (char)raw.data[*at + 1];
        const char *control = letter ? strchr(letters, letter) : NULL;
        *at += 2;
        return (uint8_t)(control ? "\b\f\n\r\t"[control - letters] : letter);
    }
    uint32_t code_point = utf16_combine((uint32_t)unit.value, (uint32_t)escaped_unit(raw, *at + ESCAPE_LENGTH).value);
    *at += code_point > UINT16_MAX ? 2 * ESCAPE_LENGTH : ESCAPE_LENGTH;
    return code_point;
}

const char *json_scan_text(struct json_scan *scan) {
    if (!enter(scan, '"'))
        return NULL;
    struct slice raw = finish_string(scan);
    if (!raw.size || !memchr(raw.data, '\\', raw.size))
        return raw.size ? arena_copy_n(scan->arena, (const char *)raw.data, raw.size) : "";
    char *text = arena_alloc(scan->arena, raw.size + UTF8_LONGEST);
    for (size_t at = 0, length = 0; text && at < raw.size;) {
        if (raw.data[at] != '\\') {
            text[length++] = (char)raw.data[at++];
            continue;
        }
        uint32_t code_point = unescape(raw, &at);
        length += code_point ? utf8_write(code_point, text + length) : 0;
    }
    return text;
}

struct optional json_scan_number(struct json_scan *scan) {
    if (!accept(scan, '"'))
        return parse_digits(json_scan_skip(scan), 10);
    struct slice text = finish_string(scan);
    return slice_starts_with(text, "0x") ? parse_digits(slice_from(text, 2), 16) : (struct optional){0};
}

bool json_scan_flag(struct json_scan *scan) {
    struct slice value = json_scan_skip(scan);
    return JSON_KEY_IS(value, "true");
}

bool json_scan_finished(struct json_scan *scan) {
    return !peek(scan) && scan->at == scan->text.size && !scan->failed;
}
