/* Lines in a row that start alike, up to a sign that closes a field, have a prefix. Frames start alike too, but their
 * numbers count up. So numbers may differ only where there is a time among them:
 *
 *     12: a.dll!f      17:05:00 [812] INFO a.dll!f      0: a.dll!f
 *     12: b.dll!g      17:05:01 [977] WARN b.dll!g      1: b.dll!g      no prefix */
#include "read/text/prefix.h"

#include "base/ascii.h"

#include <string.h>

enum {
    FEWEST_LINES = 3,
    LONG_RUN = 24, /* its prefix counts even if a shorter one goes on after it */
    LONGEST_FIELD = 40,
    LONGEST_LEVEL = 8,
};

static bool is_clock(const char *at) {
    size_t hours = ascii_count_digits(at);
    return hours && hours <= 2 && at[hours] == ':' && ascii_count_digits(at + hours + 1) == 2 && at[hours + 3] == ':' &&
           ascii_is_digit(at[hours + 4]);
}

static bool has_clock(const char *line, size_t length) {
    for (const char *colon = line + 1; colon < line + length; colon++)
        if (*colon == ':' && is_clock(colon - 1))
            return true;
    return false;
}

/* The length of what may differ between lines here: a number, a short field in brackets, or a level in capitals. */
static inline size_t field_length(const char *line, const char *at) {
    if (ascii_is_digit(*at))
        return ascii_count_digits(at);
    size_t length = 0;
    while (*at == '[' && length < LONGEST_FIELD && at[length] && at[length] != ']')
        length++;
    if (length && length < LONGEST_FIELD && at[length] && !has_clock(at, length))
        return length + 1;
    for (length = 0; at > line && at[-1] == ' ' && ascii_is_upper(at[length]);)
        length++;
    return length > 2 && length <= LONGEST_LEVEL && (!at[length] || at[length] == ' ' || at[length] == ':') ? length
                                                                                                            : 0;
}

/* How much of `model` the line repeats, up to `most`, and in `*used` how much of the line that is. */
static size_t compare(const char *model, size_t most, const char *line, bool only_numbers_vary, size_t *used) {
    const char *at = model;
    const char *to = line;
    while (at < model + most) {
        if (ascii_is_digit(*at) && ascii_is_digit(*to)) {
            at += ascii_count_digits(at);
            to += ascii_count_digits(to);
            continue;
        }
        bool may_vary = !only_numbers_vary && *at >= 'A' && *to >= 'A' && (*at == '[') == (*to == '[');
        size_t own = may_vary ? field_length(model, at) : 0;
        size_t other = own ? field_length(line, to) : 0;
        if (!other && *at != *to)
            break;
        at += other ? own : 1;
        to += other ? other : 1;
    }
    *used = (size_t)(to - line);
    return at < model + most ? (size_t)(at - model) : most;
}

/* Whether a field ends after `length` bytes. */
static bool ends_field(const char *line, size_t length) {
    char last = line[length - 1];
    if (last == '>' || last == ']')
        return length > 1 && line[length] != ':' && *line != '<';
    if (line[length] && line[length] != ' ')
        return false;
    size_t start = length;
    while (start && line[start - 1] != ' ')
        start--;
    bool is_level =
        field_length(line, line + start) == length - start && !ascii_is_digit(last) && has_clock(line, start);
    return last == ':' || last == '|' || (last == '-' && start && start + 1 == length) || is_level ||
           has_clock(line + start, length - start);
}

static size_t cut_to_field(const char *line, size_t length) {
    while (length && !ends_field(line, length))
        length--;
    return length;
}

static size_t shared_with(const struct prefixes *prefixes, const char *line) {
    size_t used = 0;
    size_t length = cut_to_field(prefixes->first, compare(prefixes->first, prefixes->shared, line, false, &used));
    if (has_clock(prefixes->first, length))
        return length;
    for (length = 0; length < prefixes->shared && line[length] == prefixes->first[length];)
        length++;
    return cut_to_field(prefixes->first, length);
}

static void end_run(struct prefixes *prefixes, prefix_veto_fn is_format, const void *user) {
    char *prefix = prefixes->first;
    size_t length = prefixes->lines >= FEWEST_LINES && prefixes->vary ? prefixes->shared : 0;
    for (; length; length = cut_to_field(prefix, length - 1)) {
        prefix[length] = '\0';
        if (!is_format(user, prefix))
            break;
    }
    if (!length || prefixes->count == PREFIX_MOST || prefixes_skip(prefixes, prefix) != prefix)
        return;
    struct prefix *known = &prefixes->known[prefixes->count++];
    *known = (struct prefix){length, has_clock(prefix, length), ""};
    memcpy(known->text, prefix, length);
}

void prefixes_learn(struct prefixes *prefixes, const char *line, prefix_veto_fn is_format, const void *user) {
    size_t shared = line && prefixes->lines ? shared_with(prefixes, line) : 0;
    if (shared && shared < prefixes->shared && prefixes->lines >= LONG_RUN) {
        struct prefixes inner = *prefixes;
        end_run(&inner, is_format, user);
        memcpy(prefixes->known, inner.known, sizeof inner.known);
        prefixes->count = inner.count;
    }
    if (shared) {
        prefixes->shared = shared;
        prefixes->lines++;
        prefixes->vary |= strncmp(line, prefixes->first, PREFIX_LONGEST - 1) != 0;
        return;
    }
    end_run(prefixes, is_format, user);
    size_t length = line ? strlen(line) : 0;
    prefixes->shared = length < PREFIX_LONGEST ? length : PREFIX_LONGEST - 1;
    prefixes->lines = line != NULL;
    prefixes->vary = false;
    memcpy(prefixes->first, line ? line : "", prefixes->shared);
    prefixes->first[prefixes->shared] = '\0';
}

const char *prefixes_skip(const struct prefixes *prefixes, const char *line) {
    size_t longest = 0;
    for (size_t i = 0; i < prefixes->count; i++) {
        const struct prefix *prefix = &prefixes->known[i];
        size_t used = 0;
        if (compare(prefix->text, prefix->length, line, !prefix->has_clock, &used) == prefix->length && used > longest)
            longest = used;
    }
    return line + longest;
}
