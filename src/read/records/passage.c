#include "read/records/passage.h"

#include "base/ascii.h"
#include "base/utf.h"
#include "read/records/shapes.h"

#include <string.h>

enum {
    LONGEST_PATH = 520,
};

/* Earlier lines may take half of the room. */
static int lines_that_fit(struct text *text, int behind) {
    int count = 0;
    for (size_t size = 0; count < behind && text_at(text, -count - 1); count++) {
        size += strlen(text_at(text, -count - 1)) + 1;
        if (size > PASSAGE_SIZE / 2)
            break;
    }
    return count;
}

const char *passage_read(struct passage *passage, struct text *text, int behind, int count) {
    size_t length = 0;
    passage->count = passage->behind = 0;
    passage->current = passage->text;
    passage->starts[0] = passage->numbers[0] = 0;
    for (int i = -lines_that_fit(text, behind); i < count && passage->count < PASSAGE_MOST_LINES; i++) {
        struct span line = span_of(text_at(text, i));
        if (i == 0 && length + line.length + 2 > PASSAGE_SIZE)
            line.length = PASSAGE_SIZE - length - 2;
        line.length = utf8_boundary(line.start, line.length);
        if (!line.length || length + line.length + 2 > PASSAGE_SIZE)
            break;
        if (length)
            passage->text[length++] = ' ';
        if (i == 0) {
            passage->current = passage->text + length;
            passage->behind = passage->count;
        }
        passage->starts[passage->count] = length;
        passage->numbers[passage->count++] = text_number(text, i);
        memcpy(passage->text + length, line.start, line.length);
        length += line.length;
    }
    passage->text[length] = '\0';
    return passage->current;
}

static int index_of(const struct passage *passage, const char *at) {
    int index = 0;
    while (index + 1 < passage->count && passage->text + passage->starts[index + 1] <= at)
        index++;
    return index;
}

uint32_t passage_line(const struct passage *passage, const char *at) {
    return passage->numbers[index_of(passage, at)];
}

int passage_distance(const struct passage *passage, const char *at) {
    return index_of(passage, at) - passage->behind;
}

const char *passage_line_start(const struct passage *passage, const char *at) {
    return passage->text + passage->starts[index_of(passage, at)];
}

const char *passage_line_end(const struct passage *passage, const char *at) {
    int next = index_of(passage, at) + 1;
    return next < passage->count ? passage->text + passage->starts[next] - 1 : at + strlen(at);
}

void passage_consume(const struct passage *passage, struct text *text, const char *at) {
    int distance = passage_distance(passage, at);
    text_advance(text, distance > 0 ? distance + 1 : 1);
}

void passage_consume_part(const struct passage *passage, struct text *text, const char *end) {
    end += strspn(end, " ");
    size_t length = (size_t)(end - passage_line_start(passage, end));
    text_advance(text, passage_distance(passage, end));
    if (length && length < strlen(text_at(text, 0)))
        lines_cut(text->lines, length);
}

/* The end of `name` at `at`, where wrapping may have added spaces; or NULL. */
static const char *skip_name(const char *at, struct span name) {
    for (size_t i = 0; i < name.length; i++) {
        if (i && *at == ' ' && name.start[i] != ' ')
            at++;
        if (ascii_lower(*at++) != ascii_lower(name.start[i]))
            return NULL;
    }
    return !*at || strchr(" \",<", *at) ? at : NULL;
}

const char *passage_path(const struct passage *passage, struct arena *arena, const char *from, struct span name,
                         const char **end) {
    const char *start = NULL;
    for (const char *at = from; name.length && *at; at++) {
        if (shape_is_path_start(passage->text, at))
            start = at;
        const char *after =
            start && at > start && at - start < LONGEST_PATH && strchr("\\/ ", at[-1]) ? skip_name(at, name) : NULL;
        if (!after || memchr(start + 2, ':', (size_t)(at - start > 2 ? at - start - 2 : 0)))
            continue;
        char folder[LONGEST_PATH];
        int length = 0;
        for (const char *copied = start; copied < at; copied++)
            if (*copied != ' ' || !strchr("-\\", copied[-1]) || passage_line_end(passage, copied) != copied)
                folder[length++] = *copied;
        if (after > *end)
            *end = after;
        return arena_printf(arena, "%.*s%.*s", length, folder, (int)name.length, name.start);
    }
    return NULL;
}
