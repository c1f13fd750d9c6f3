#include "read/text/json_log.h"

#include "base/ascii.h"
#include "base/calendar.h"
#include "base/json_scan.h"
#include "base/utf.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST_READ = 8,
    DEEPEST = 64,
    LONGEST_KEY = 64, /* of a longer one the end counts: each item of an array repeats it */
    LONGEST_PREAMBLE = 64 * 1024,
    LARGEST_RECORD = 16 * 1024 * 1024,
};

/* This ends a line for the readers, and does not count as one of the file's. */
static const char inner_break[] = "<br>";

static void put_lines(struct buffer *text, const char *lines) {
    while (*lines) {
        size_t length = strcspn(lines, "\r\n");
        buffer_append(text, lines, length);
        buffer_append_text(text, inner_break);
        lines += length + strspn(lines + length, "\r\n");
    }
}

static bool holds_message(const char *key, const char *value) {
    static const char *const keys[] = {"*message", "msg",  "log",         "text",       "line",    "output",
                                       "@m",       "@mt",  "@x",          "*exception", "*stack*", "*trace",
                                       "error",    "body", "description", "*payload",   "_raw",    NULL};
    return ascii_matches_any(key, keys) || strchr(value, '\n');
}

struct record {
    struct json_scan scan;
    struct buffer *text;
    bool as_fields; /* every member, and not the messages alone */
    bool has_empty_message;
    const char *time;
    size_t understood; /* bytes, which count where the rest is not JSON */
};

/* A logger may write a path as it is, which would lose its backslashes. */
static bool has_unescaped_path(struct slice raw) {
    for (size_t i = 0; i + 1 < raw.size; i++) {
        if (raw.data[i] != '\\')
            continue;
        char letter = (char)raw.data[++i];
        size_t digits = 0;
        while (digits < 4 && i + digits + 1 < raw.size && ascii_hex_value((char)raw.data[i + digits + 1]) >= 0)
            digits++;
        if (letter == 'u' ? digits < 4
                          : (ascii_is_letter_or_digit(letter) || (letter & 0x80)) && !strchr("bfnrt", letter))
            return true;
    }
    return false;
}

/* NULL, and the record fails, where it runs past the end of its line. */
static const char *take_string(struct json_scan *scan) {
    struct json_scan again = *scan;
    struct slice raw = json_scan_raw_text(scan);
    scan->failed |= raw.size && (memchr(raw.data, '\n', raw.size) || memchr(raw.data, '\0', raw.size));
    if (scan->failed)
        return NULL;
    return has_unescaped_path(raw) ? arena_copy_n(scan->arena, (const char *)raw.data, raw.size)
                                   : json_scan_text(&again);
}

static void put_string(struct record *record, struct slice key, int depth) {
    const char *name = arena_copy_n(record->scan.arena, (const char *)key.data, key.size);
    const char *string = take_string(&record->scan);
    if (!string)
        return;
    if (depth == 1 && JSON_KEY_IS(key, "TimeCreated"))
        record->time = string;
    if (record->as_fields)
        buffer_printf(record->text, "%s: ", name);
    if (record->as_fields || holds_message(name, string)) {
        record->has_empty_message |= depth == 1 && !*string;
        put_lines(record->text, string);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST bounds it */
static void put_value(struct record *record, struct slice key, int depth) {
    struct json_scan *scan = &record->scan;
    char first = json_scan_peek(scan);
    if (depth > DEEPEST) {
        scan->failed = true;
    } else if (first == '{' && json_scan_object(scan)) {
        while (!scan->failed && json_scan_member(scan, &key))
            put_value(record, slice_from(key, key.size > LONGEST_KEY ? key.size - LONGEST_KEY : 0), depth + 1);
    } else if (first == '[' && json_scan_array(scan)) {
        while (json_scan_item(scan))
            put_value(record, key, depth + 1);
    } else if (first == '"' && depth <= DEEPEST_READ) {
        put_string(record, key, depth);
    } else {
        struct slice value = json_scan_skip(scan);
        if (record->as_fields && depth <= DEEPEST_READ && (first == '-' || ascii_is_digit(first)) && value.data &&
            !memchr(value.data, '.', value.size))
            buffer_printf(record->text, "%.*s: %.*s%s", (int)key.size, (const char *)key.data, (int)value.size,
                          (const char *)value.data, inner_break);
    }
    record->understood = scan->failed ? record->understood : scan->at;
}

static void put_from_start(struct record *record) {
    record->scan.at = 0;
    put_value(record, (struct slice){0}, 0);
}

/* Returns whether it was a message. Among those, an empty one is an empty line. */
static bool put_record(struct record *record, bool follows_message) {
    struct buffer *text = record->text;
    size_t start = text->size;
    put_from_start(record);
    bool is_message = text->size > start || (follows_message && record->has_empty_message);
    const char *time = record->time;
    if (record->scan.failed || (is_message && !time))
        return is_message;
    buffer_truncate(text, start);
    if (ascii_starts_with(time, "/Date(")) /* PowerShell 5 writes milliseconds */
        time = calendar_time_text(record->scan.arena, strtoull(time + strlen("/Date("), NULL, 10) / 1000);
    if (time && !strpbrk(time, "\r\n"))
        buffer_printf(text, "Date: %s%s", time, inner_break);
    record->as_fields = !is_message;
    put_from_start(record);
    return is_message;
}

static size_t skip_between(struct slice bytes, size_t at) {
    while (at < bytes.size && bytes.data[at] && strchr("[], \t\r\n", bytes.data[at]))
        at++;
    return at;
}

static void put_line_ends(struct buffer *text, struct slice passed) {
    for (const uint8_t *end; passed.size && (end = memchr(passed.data, '\n', passed.size));) {
        buffer_append_char(text, '\n');
        passed = slice_from(passed, (size_t)(end - passed.data) + 1);
    }
}

static bool starts_json(struct slice bytes) {
    if (!bytes.data)
        return false;
    size_t at = skip_between(bytes, 0);
    return at < bytes.size && bytes.data[at] == '{' &&
           slice_starts_with(slice_from(bytes, skip_between(bytes, at + 1)), "\"");
}

/* A program may say a few plain words before its logger starts. */
static bool is_json_log(struct slice bytes) {
    bool follows_record = false;
    struct slice rest = slice_part(bytes, 0, LONGEST_PREAMBLE);
    for (const uint8_t *end; rest.data && (end = memchr(rest.data, '\n', rest.size));) {
        rest = slice_from(rest, (size_t)(end - rest.data) + 1);
        bool is_record = slice_starts_with(rest, "{\"");
        if (is_record && follows_record)
            return true;
        follows_record = is_record;
    }
    /* An indented export can stand behind a fence or a comment. */
    bool is_marked = slice_starts_with(bytes, "```") || slice_starts_with(bytes, "#") || slice_starts_with(bytes, "//");
    const uint8_t *end = is_marked ? memchr(bytes.data, '\n', bytes.size) : NULL;
    return starts_json(end ? slice_from(bytes, (size_t)(end - bytes.data)) : bytes);
}

/* Of other output between the records, or of a record that is cut short. The line on which a record fails can be the
 * next one's. */
static size_t plain_end(struct slice json, size_t start, size_t understood) {
    size_t end = start + understood;
    while (end > start && json.data[end - 1] != '\n')
        end--;
    const uint8_t *line_end = end > start ? json.data + end - 1 : memchr(json.data + start, '\n', json.size - start);
    return line_end ? (size_t)(line_end - json.data) + 1 : json.size;
}

bool json_log_unwrap(struct arena *arena, struct slice bytes, struct buffer *text) {
    bool is_other_utf16 = slice_starts_with(bytes, "\xFF\xFE") && !slice_starts_with(bytes, "\xFF\xFE[") &&
                          !slice_starts_with(bytes, "\xFF\xFE{");
    struct slice json = is_other_utf16 ? (struct slice){0} : utf8_of_marked(arena, bytes);
    bool has_records = false;
    bool follows_message = false;
    for (size_t at = is_json_log(json) ? 0 : json.size, end = 0; at < json.size; at = end) {
        size_t start = skip_between(json, at);
        size_t before = text->size;
        struct arena strings = {0};
        struct record record = {{slice_part(json, start, LARGEST_RECORD), .arena = &strings}, .text = text};
        put_line_ends(text, slice_part(json, at, start - at));
        record.scan.failed = !slice_starts_with(record.scan.text, "{");
        bool is_message = !record.scan.failed && put_record(&record, follows_message);
        end = record.scan.failed ? plain_end(json, start, record.understood) : start + record.scan.at;
        if (record.scan.failed) {
            buffer_truncate(text, before);
            buffer_append(text, json.data + at, end - at);
        } else {
            put_line_ends(text, slice_part(json, start, end - start));
            follows_message = is_message;
            has_records = true;
        }
        arena->failed |= strings.failed;
        arena_deinit(&strings);
    }
    return has_records;
}
