#include "input/saved_lines.h"

#include "base/buffer.h"
#include "base/utf.h"
#include "input/own_report.h"
#include "os/pipe.h"
#include "os/stream.h"

#include <stdlib.h>

enum {
    PIECE_SIZE = 64 * 1024, /* little, as the other workers wait for it */
    RUN_SIZE = 256 * 1024,
    LONGEST_PREFIX = 256, /* that a logger puts before a line */
    LONGEST_REPORT = 256 * 1024 * 1024,
};

static const char white_space[] = " \t\r\n";
static const char report_start[] = "{\"schema\":";
static const char utf8_mark[] = "\xEF\xBB\xBF";
static const char utf16_mark[] = "\xFF\xFE";

struct saved_lines {
    struct stream stream;
    bool has_stream;
    uint64_t left; /* a file ends where it did at first, even if our own output is being added to it */
    enum file_error error;
    struct file_view view; /* all of it, where there is no stream */
    struct buffer held;    /* what has been read of the stream */
    struct slice unread;   /* the end of one of those two */
    size_t unit;           /* bytes in a line break */
    size_t number;
    bool is_in_array;
    bool ended;
};

/* Adds a piece to what is unread. False at the end. */
static bool read_more(struct saved_lines *lines) {
    size_t wanted = lines->left < PIECE_SIZE ? (size_t)lines->left : PIECE_SIZE;
    size_t kept = lines->unread.size;
    size_t count = 0;
    if (!wanted)
        return false;
    if (lines->unread.data && kept < lines->held.size)
        memmove(lines->held.data, lines->unread.data, kept);
    buffer_truncate(&lines->held, kept);
    uint8_t *piece = buffer_extend(&lines->held, wanted);
    if (piece)
        lines->error = stream_read(&lines->stream, piece, wanted, &count);
    lines->left = count < wanted ? 0 : lines->left - count;
    buffer_truncate(&lines->held, kept + count);
    lines->unread = slice_make(lines->held.data, lines->held.size);
    return count != 0;
}

static void read_at_least(struct saved_lines *lines, size_t size) {
    while (lines->unread.size < size && read_more(lines)) {
    }
}

static enum file_error error_of(const struct saved_lines *lines) {
    return lines->held.failed ? FILE_NO_MEMORY : lines->error;
}

static void pass_mark(struct saved_lines *lines) {
    read_at_least(lines, strlen(utf8_mark));
    lines->unit = slice_starts_with(lines->unread, utf16_mark) ? 2 : 1;
    if (lines->unit == 2 || slice_starts_with(lines->unread, utf8_mark))
        lines->unread = slice_from(lines->unread, strlen(lines->unit == 2 ? utf16_mark : utf8_mark));
}

static const char *stream_path(const char *path) {
    return strcmp(path, "-") == 0 ? NULL : path;
}

bool saved_lines_try_pipe(const char *path, struct saved_lines **lines, struct file_view *view,
                          enum file_error *error) {
    struct stream stream;
    if (!pipe_is_at(stream_path(path)) || stream_open(stream_path(path), &stream) != FILE_OK)
        return false;
    struct saved_lines *opened = calloc(1, sizeof *opened);
    *lines = NULL;
    *error = FILE_NO_MEMORY;
    if (!opened) {
        stream_close(&stream);
        return true;
    }
    opened->stream = stream;
    opened->has_stream = true;
    opened->left = UINT64_MAX;
    read_at_least(opened, OWN_REPORT_HEAD);
    if (own_report_kind(opened->unread) >= OWN_REPORT_JSON) {
        pass_mark(opened);
        *lines = opened;
        *error = FILE_OK;
        return true;
    }
    read_at_least(opened, FILE_LONGEST_STREAM + 1);
    *error = opened->unread.size > FILE_LONGEST_STREAM ? FILE_TOO_LARGE : error_of(opened);
    if (*error == FILE_OK) {
        *view = (struct file_view){.bytes = slice_make(opened->held.data, opened->held.size), .on_heap = true};
        opened->held = (struct buffer){0};
    }
    saved_lines_close(opened);
    return true;
}

struct saved_lines *saved_lines_open(const char *path, struct file_view view) {
    struct saved_lines *lines = calloc(1, sizeof *lines);
    if (lines && path && !view.on_heap && stream_open(stream_path(path), &lines->stream) == FILE_OK) {
        lines->has_stream = true;
        lines->left = view.bytes.size;
    }
    if (!lines || lines->has_stream)
        file_close(&view);
    if (!lines)
        return NULL;
    lines->view = view;
    lines->unread = view.bytes;
    pass_mark(lines);
    return lines;
}

void saved_lines_close(struct saved_lines *lines) {
    if (!lines)
        return;
    if (lines->has_stream)
        stream_close(&lines->stream);
    file_close(&lines->view);
    buffer_deinit(&lines->held);
    free(lines);
}

/* The offset behind the first line break from `from` on, or the size of what is unread if there is none. */
static size_t end_of_line(struct saved_lines *lines, size_t from) {
    for (;;) {
        struct slice rest = slice_from(lines->unread, from);
        const uint8_t *found = rest.data ? memchr(rest.data, '\n', rest.size) : NULL;
        if (!found) {
            from = lines->unread.size;
            if (from > LONGEST_REPORT || !read_more(lines))
                return lines->unread.size;
            continue;
        }
        size_t at = (size_t)(found - lines->unread.data);
        read_at_least(lines, at + lines->unit);
        from = at + 1;
        if (lines->unit == 1 || (at % 2 == 0 && from < lines->unread.size && !lines->unread.data[from])) {
            lines->number++;
            return at + lines->unit;
        }
    }
}

/* The character at an offset of what is unread, where it is ASCII. -1 past the end. */
static int character_at(struct saved_lines *lines, size_t at) {
    read_at_least(lines, at + lines->unit);
    if (!lines->unread.data || at + lines->unit > lines->unread.size || at > LONGEST_REPORT)
        return -1;
    return lines->unit == 2 && lines->unread.data[at + 1] ? UINT8_MAX : lines->unread.data[at];
}

/* The offset behind a run of these characters. */
static size_t pass_any(struct saved_lines *lines, size_t at, const char *characters) {
    for (int found = 0; (found = character_at(lines, at)) > 0 && strchr(characters, found);)
        at += lines->unit;
    return at;
}

static bool spells(struct saved_lines *lines, size_t at, const char *text) {
    for (; *text && character_at(lines, at) == *text; text++)
        at += lines->unit;
    return !*text;
}

static void drop(struct saved_lines *lines, size_t end) {
    for (size_t at = 0; at < end; at += lines->unit)
        lines->number += character_at(lines, at) == '\n';
    lines->unread = slice_from(lines->unread, end);
}

/* Whether JSON starts on the line at `start`. `*at` is then the offset of its brace or bracket. */
static bool find_json(struct saved_lines *lines, size_t start, size_t *at) {
    *at = pass_any(lines, start, " \t");
    int first = character_at(lines, *at);
    if (first == '{' && (*at == start || !start))
        return true;
    if (first == '[' && character_at(lines, pass_any(lines, *at + lines->unit, white_space)) == '{')
        return true;
    for (int found = 0; *at < start + LONGEST_PREFIX && (found = character_at(lines, *at)) >= 0 && found != '\n';
         *at += lines->unit)
        if (found == '{' && spells(lines, *at, report_start))
            return true;
    return false;
}

/* An indented report starts with a brace alone, and ends with the next brace at the start of a line. */
static size_t end_of_report(struct saved_lines *lines) {
    bool is_indented = character_at(lines, pass_any(lines, lines->unit, " \t\r")) == '\n';
    size_t end = end_of_line(lines, 0);
    for (size_t start = 0; is_indented && end > start && lines->unread.data[start] != '}';) {
        start = end;
        end = end_of_line(lines, start);
    }
    return end;
}

/* In an array, line breaks say nothing. */
static size_t end_of_element(struct saved_lines *lines) {
    size_t depth = 0;
    size_t at = 0;
    bool is_in_string = false;
    for (int found = 0; (depth || !at) && (found = character_at(lines, at)) >= 0; at += lines->unit) {
        lines->number += found == '\n';
        if (found == '"')
            is_in_string = !is_in_string;
        else if (is_in_string)
            at += found == '\\' ? lines->unit : 0;
        else if (found == '{' || found == '}')
            depth = found == '{' ? depth + 1 : depth - 1;
    }
    return at;
}

/* What is left of a report whose start was cut off ends as one does. */
static bool ends_like_report(struct saved_lines *lines, size_t end) {
    bool has_key = false;
    int last = 0;
    for (size_t at = 0; at < end; at += lines->unit) {
        int found = character_at(lines, at);
        has_key |= last == '"' && found == ':';
        last = found > ' ' ? found : last;
    }
    return has_key && last == '}';
}

static size_t end_of_text(struct saved_lines *lines) {
    size_t json = 0;
    size_t end = end_of_line(lines, 0);
    for (size_t start = 0; end > start && end <= LONGEST_REPORT && !find_json(lines, end, &json);) {
        start = end;
        end = end_of_line(lines, start);
    }
    return end;
}

/* Drops what stands between two reports. Returns whether one comes next. */
static bool pass_to_report(struct saved_lines *lines) {
    for (;;) {
        size_t at = pass_any(lines, 0, lines->is_in_array ? ", \t\r\n" : "\r\n");
        bool leaves_array = lines->is_in_array && character_at(lines, at) != '{';
        drop(lines, at + (leaves_array && character_at(lines, at) == ']' ? lines->unit : 0));
        lines->is_in_array &= !leaves_array;
        if (leaves_array)
            continue;
        if (lines->is_in_array || !find_json(lines, 0, &at))
            return lines->is_in_array;
        lines->is_in_array = character_at(lines, at) == '[';
        drop(lines, at + (lines->is_in_array ? lines->unit : 0));
        if (!lines->is_in_array)
            return true;
    }
}

/* Hands over the buffer, if it starts with several reports of ours. */
static bool take_run(struct saved_lines *lines, struct arena *arena, struct saved_line *line) {
    if (lines->unread.size >= PIECE_SIZE || lines->unit != 1 || lines->is_in_array || !lines->has_stream)
        return false;
    read_at_least(lines, RUN_SIZE);
    struct slice rest = lines->unread;
    ARRAY(size_t) sizes = {0};
    for (const uint8_t *end; slice_starts_with(rest, report_start) && (end = memchr(rest.data, '\n', rest.size));) {
        ARRAY_APPEND(arena, &sizes, (size_t)(end - rest.data) + 1);
        rest = slice_from(rest, (size_t)(end - rest.data) + 1);
    }
    if (sizes.count < 2 || error_of(lines) || arena->failed)
        return false;
    line->text = slice_part(lines->unread, 0, lines->unread.size - rest.size);
    line->view = (struct file_view){.bytes = slice_make(lines->held.data, lines->held.size), .on_heap = true};
    line->sizes = sizes.items;
    line->count = sizes.count;
    line->is_report = true;
    lines->number += sizes.count;
    lines->held = (struct buffer){0};
    (void)buffer_extend(&lines->held, RUN_SIZE + PIECE_SIZE);
    buffer_truncate(&lines->held, 0);
    buffer_append(&lines->held, rest.data, rest.size);
    lines->unread = slice_make(lines->held.data, lines->held.size);
    return true;
}

bool saved_lines_next(struct saved_lines *lines, struct arena *arena, bool takes_runs, struct saved_line *line) {
    if (lines->ended)
        return false;
    bool is_report = pass_to_report(lines);
    *line = (struct saved_line){.number = lines->number + 1, .count = 1};
    if (takes_runs && is_report && take_run(lines, arena, line))
        return true;
    size_t end = (lines->is_in_array ? end_of_element : is_report ? end_of_report : end_of_text)(lines);
    line->is_report = is_report || ends_like_report(lines, end);
    struct slice text = slice_part(lines->unread, 0, end);
    lines->unread = slice_from(lines->unread, end);
    line->error = end > LONGEST_REPORT ? FILE_TOO_LARGE : error_of(lines);
    lines->ended = !end || line->error;
    if (lines->ended)
        return line->error != FILE_OK;
    const char *copy =
        lines->unit == 2 ? utf16_copy(arena, text) : arena_copy_n(arena, (const char *)text.data, text.size);
    line->text = slice_make(copy, lines->unit == 2 || arena->failed ? strlen(copy) : text.size);
    return true;
}
