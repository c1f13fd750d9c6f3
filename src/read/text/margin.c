#include "read/text/margin.h"

#include "base/ascii.h"
#include "base/compiler.h"
#include "read/text/scan.h"

#include <string.h>

enum {
    NUMBER_COLUMN = 6,
};

static const char digits[] = "0123456789";

/* Past a run of characters from `set`, and then `sign`. NULL if either is missing, or `at` is. */
static const char *after(const char *at, const char *set, const char *sign) {
    size_t length = at ? strspn(at, set) : 0;
    return length && strncmp(at + length, sign, strlen(sign)) == 0 ? at + length + strlen(sign) : NULL;
}

/* Each of these returns the margin's end, or NULL. */

/* `cat -n` and `nl`. */
static const char *line_number(const char *line) {
    const char *end = after(line + strspn(line, " "), digits, "\t");
    return end == line + NUMBER_COLUMN + 1 ? end : NULL;
}

/* DebugView: a number, a time and a process id, with tabs between. */
static const char *debug_view(const char *line) {
    const char *time = after(line, digits, "\t");
    const char *end = time && strcspn(time, ".:") < strcspn(time, "\t") ? after(time, "0123456789.:APM ", "\t") : NULL;
    const char *message = end && *end == '[' ? after(end + 1, digits, "]") : NULL;
    return message ? message : end;
}

/* `grep -n` over logs, with the lines around a match: "app.log:95:", "app.log-96-". */
static const char *grep_place(const char *line) {
    const char *stop = line + strcspn(line, " \t");
    for (const char *dot = line; (dot = memchr(dot, '.', (size_t)(stop - dot))); dot++) {
        const char *sign = ascii_starts_with(dot, ".log") || ascii_starts_with(dot, ".txt") ? dot + strlen(".log") : "";
        if (*sign == ':' || *sign == '-')
            return after(sign + 1, digits, *sign == ':' ? ":" : "-");
    }
    return NULL;
}

/* A counter and a level: "1037 [ERROR]". */
static const char *counted_level(const char *line) {
    static const char *const levels[] = {"INFO]*",  "WARN]*",  "WARNING]*", "ERROR]*",
                                         "FATAL]*", "DEBUG]*", "TRACE]*",   NULL};
    const char *level = after(line, "0123456789.", " [");
    return level && ascii_matches_any(level, levels) ? strchr(level, ']') + 1 : NULL;
}

/* GitLab's runner: a time, and a stream such as "01E". */
static const char *runner_stream(const char *line) {
    const char *stream = after(line, "0123456789-T:.", "Z ");
    bool is_one = stream && strspn(stream, digits) == 2 && (stream[2] == 'O' || stream[2] == 'E') &&
                  (!stream[3] || stream[3] == ' ' || stream[3] == '+');
    return is_one ? stream + strlen("01E") + (stream[3] != '\0') : NULL;
}

/* A diff's added line; but no table's border, and no offset that was wrapped or that `dt` prints. Before a space, the
 * sign is taken for a bullet anyway. */
static const char *added_line(const char *line) {
    const unsigned shortest_address = 8;
    if (*line != '+' || line[1] == ' ' || (line[1] && strchr("-+=", line[1]) && ascii_ends_with(line, "+")))
        return NULL;
    return ascii_starts_with(line, "+0x") && scan_hex_digits(line + 1) < shortest_address ? NULL : line + 1;
}

/* logfmt: `time=... level=error msg="..."`. The message loses its quotes and escapes, and later fields stay. */
static bool unquote_message(char *line) {
    const char *at = after(line, "abcdefghijklmnopqrstuvwxyz_", "=") ? strstr(line, " msg=\"") : NULL;
    if (!at)
        return false;
    for (at += strlen(" msg=\""); *at && *at != '"'; at++) {
        bool is_tab = at[0] == '\\' && at[1] == 't';
        at += *at == '\\' && (at[1] == '\\' || at[1] == '"' || is_tab);
        *line++ = (char)(is_tab ? ' ' : *at);
    }
    at += *at == '"';
    memmove(line, at, strlen(at) + 1);
    return true;
}

bool margin_remove(char *line) {
    static const char *(*const forms[])(const char *) = {line_number,   debug_view,    grep_place,
                                                         counted_level, runner_stream, added_line};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *end = forms[i](line);
        if (end) {
            memmove(line, end, strlen(end) + 1);
            return true;
        }
    }
    return unquote_message(line);
}
