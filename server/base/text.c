#include "base/text.h"

#include <stdlib.h>

struct bytes bytes_from(struct bytes bytes, size_t offset) {
    return offset < bytes.size ? (struct bytes){bytes.data + offset, bytes.size - offset} : (struct bytes){"", 0};
}

struct bytes bytes_until(struct bytes bytes, size_t offset) {
    return (struct bytes){bytes.data, offset < bytes.size ? offset : bytes.size};
}

size_t bytes_find(struct bytes bytes, const char *wanted) {
    size_t length = strlen(wanted);
    for (size_t at = 0; at + length <= bytes.size; at++) {
        const char *found = memchr(bytes.data + at, *wanted, bytes.size - at - length + 1);
        if (!found)
            break;
        at = (size_t)(found - bytes.data);
        if (memcmp(found, wanted, length) == 0)
            return at;
    }
    return bytes.size;
}

static int lower(char character) {
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

bool bytes_start_with(struct bytes bytes, const char *start) {
    for (size_t i = 0; start[i]; i++)
        if (i == bytes.size || lower(bytes.data[i]) != lower(start[i]))
            return false;
    return true;
}

bool text_is(const char *text, const char *wanted) {
    return text && wanted && strlen(text) == strlen(wanted) && bytes_start_with(bytes_of(text), wanted);
}

/* 0 if the bytes start with no printable character. */
static size_t character_length(struct bytes bytes) {
    static const uint32_t lowest[] = {0, 0, 0xA0, 0x800, 0x10000};
    uint32_t code = (uint8_t)bytes.data[0];
    if (code < 0x80)
        return code >= ' ' && code != 0x7F;
    size_t length = 2U + (code >= 0xE0) + (code >= 0xF0);
    if (code < 0xC0 || code > 0xF4 || length > bytes.size)
        return 0;
    code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes.data[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | ((uint8_t)bytes.data[i] & 0x3FU);
    }
    bool reorders = code == 0x061C || code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
                    (code >= 0x2066 && code <= 0x2069);
    return code >= lowest[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) && !reorders ? length : 0;
}

char *text_clean(struct pool *pool, struct bytes bytes, size_t most) {
    size_t size = bytes.size < most ? bytes.size : most;
    char *text = pool_alloc(pool, size + 1);
    for (size_t at = 0; at < size;) {
        size_t length = character_length(bytes_from(bytes, at));
        if (at + length > size)
            break;
        memcpy(text + at, length ? bytes.data + at : "?", length ? length : 1);
        at += length ? length : 1;
    }
    return text;
}

char *text_hex(struct pool *pool, const uint8_t *bytes, size_t size) {
    char *text = pool_alloc(pool, 2 * size + 1);
    for (size_t i = 0; i < 2 * size; i++)
        text[i] = "0123456789abcdef"[i % 2 ? bytes[i / 2] & 0xF : bytes[i / 2] >> 4];
    return text;
}

int64_t text_to_number(const char *text, int64_t most) {
    size_t digits = text ? strspn(text, "0123456789") : 0;
    int64_t number = digits && digits < 19 && !text[digits] ? strtoll(text, NULL, 10) : -1;
    return number <= most ? number : -1;
}

void buffer_add(struct buffer *buffer, struct bytes bytes) {
    if (!buffer->data || buffer->size + bytes.size >= buffer->capacity) {
        buffer->capacity = buffer->size + buffer->size / 2 + bytes.size + 256;
        buffer->data = must(realloc(buffer->data, buffer->capacity));
    }
    if (bytes.size)
        memcpy(buffer->data + buffer->size, bytes.data, bytes.size);
    buffer->size += bytes.size;
    buffer->data[buffer->size] = '\0';
}

void buffer_clear(struct buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}

void member_set(json_t *object, const char *key, json_t *value) {
    if (value && json_object_set_new(object, key, value) != 0 && json_is_object(object))
        (void)must(NULL);
}

void list_add(json_t *list, json_t *value) {
    if (value && json_array_append_new(list, value) != 0 && json_is_array(list))
        (void)must(NULL);
}

void complain(const char *text) {
    struct pool pool = {0};
    (void)fputs(pool_format(&pool, "inquest: %s\n", text_clean(&pool, bytes_of(text), SIZE_MAX)), stderr);
    (void)fflush(stderr);
    pool_clear(&pool);
}
