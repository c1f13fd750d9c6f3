#include "base/utf.h"

enum {
    HIGH_SURROGATES = 0xD800,
    LOW_SURROGATES = 0xDC00,
    AFTER_SURROGATES = 0xE000,
    FIRST_SUPPLEMENTARY = 0x10000,
    LAST_CODE_POINT = 0x10FFFF,
    INVALID = 0x110000,
    REPLACEMENT_LENGTH = 3,
};

static bool is_scalar(uint32_t code_point) {
    return code_point <= LAST_CODE_POINT && (code_point < HIGH_SURROGATES || code_point >= AFTER_SURROGATES);
}

static size_t encoded_length(uint32_t code_point) {
    return 1U + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= FIRST_SUPPLEMENTARY);
}

size_t utf8_write(uint32_t code_point, char bytes[UTF8_LONGEST]) {
    static const uint8_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    if (!is_scalar(code_point))
        code_point = UTF_REPLACEMENT;
    size_t length = encoded_length(code_point);
    for (size_t i = length - 1; i > 0; i--, code_point >>= 6)
        bytes[i] = (char)(0x80 | (code_point & 0x3F));
    bytes[0] = (char)(lead[length] | code_point);
    return length;
}

/* An invalid sequence costs only its first byte. */
static uint32_t decode(struct cursor *cursor) {
    uint32_t lead = cursor_u8(cursor);
    if (lead < 0x80)
        return lead;
    if (lead < 0xC2 || lead > 0xF4)
        return INVALID;
    size_t length = 2U + (lead >= 0xE0) + (lead >= 0xF0);
    uint32_t code_point = lead & (0x7FU >> length);
    struct cursor ahead = *cursor;
    for (size_t i = 1; i < length; i++) {
        uint32_t next = cursor_u8(&ahead);
        if ((next & 0xC0) != 0x80)
            return INVALID;
        code_point = code_point << 6 | (next & 0x3F);
    }
    if (!is_scalar(code_point) || encoded_length(code_point) != length)
        return INVALID;
    *cursor = ahead;
    return code_point;
}

uint32_t utf8_next(struct cursor *cursor) {
    uint32_t code_point = decode(cursor);
    return code_point == INVALID ? UTF_REPLACEMENT : code_point;
}

uint32_t utf16_combine(uint32_t unit, uint32_t next) {
    if (is_scalar(unit))
        return unit;
    if (unit >= LOW_SURROGATES || next < LOW_SURROGATES || next >= AFTER_SURROGATES)
        return UTF_REPLACEMENT;
    return FIRST_SUPPLEMENTARY + ((unit - HIGH_SURROGATES) << 10 | (next - LOW_SURROGATES));
}

static uint32_t utf16_next(struct cursor *cursor) {
    uint32_t unit = cursor_u16(cursor);
    struct cursor ahead = *cursor;
    uint32_t code_point = is_scalar(unit) ? unit : utf16_combine(unit, cursor_u16(&ahead));
    if (code_point > UINT16_MAX)
        *cursor = ahead;
    return code_point;
}

bool utf8_is_valid(struct slice bytes) {
    struct cursor cursor = cursor_at(bytes, 0);
    while (bytes.data && cursor.offset < bytes.size) {
        if (bytes.data[cursor.offset] < 0x80)
            cursor.offset++;
        else if (decode(&cursor) == INVALID)
            return false;
    }
    return true;
}

static const char *transcode(struct arena *arena, struct slice bytes, uint32_t (*next)(struct cursor *), size_t unit) {
    char *text = arena_alloc_array(arena, bytes.size / unit + 1, REPLACEMENT_LENGTH);
    if (!text)
        return "";
    struct cursor cursor = cursor_at(bytes, 0);
    size_t length = 0;
    for (uint32_t code_point = next(&cursor); code_point; code_point = next(&cursor))
        length += utf8_write(code_point, text + length);
    return text;
}

const char *utf8_copy(struct arena *arena, struct slice bytes) {
    bytes = slice_until_nul(bytes);
    if (utf8_is_valid(bytes))
        return arena_copy_n(arena, (const char *)bytes.data, bytes.size);
    return transcode(arena, bytes, utf8_next, 1);
}

const char *utf16_copy(struct arena *arena, struct slice little_endian) {
    return transcode(arena, little_endian, utf16_next, 2);
}

struct slice utf8_of_marked(struct arena *arena, struct slice text) {
    if (slice_starts_with(text, "\xFF\xFE")) {
        const char *converted = utf16_copy(arena, slice_from(text, 2));
        return slice_make(converted, strlen(converted));
    }
    return slice_starts_with(text, "\xEF\xBB\xBF") ? slice_from(text, 3) : text;
}
