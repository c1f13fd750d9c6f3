#include "read/text/surroundings.h"

#include "base/path.h"
#include "read/records/shapes.h"
#include "read/text/general_frame.h"

enum {
    LINES_TO_BODY = 12,
    SHORTEST_TITLE = 24,
    LINES_NEAR = 40,
    LINES_TO_STAMP = 8,
    LONGEST_BEFORE_CLOCK = 32,
    DATE_LENGTH = 11,
};

bool surroundings_is_title(struct text *text) {
    const char *line = text_at(text, 0);
    if (lines_passed(text->lines) || !scan(line, "# ") || line[1] != ' ' || strlen(line) < SHORTEST_TITLE)
        return false;
    for (int distance = 1; distance < LINES_TO_BODY && text_at(text, distance); distance++)
        if (strstr(text_at(text, distance), line + strlen("# ")))
            return true;
    return false;
}

static bool has_word(const char *line, const char *const *stems) {
    for (const char *at = line; (at = shape_phrase(at, stems)); at++)
        if (at == line || !shape_is_word_character(at[-1]))
            return true;
    return false;
}

enum prose surroundings_prose(struct text *text) {
    static const char *const hangs[] = {"hang",          "hung",     "freez",          "froze",
                                        "stuck",         "deadlock", "not responding", "unresponsive",
                                        "never returns", "100% cpu", "infinite loop",  NULL};
    static const char *const crashes[] = {
        "crash",           "dies",  "died", "falls over", "segfault", "access violation", "exception", "abort",
        "stopped working", "fatal", NULL};
    for (int distance = -1; distance >= -LINES_BEHIND && text_at(text, distance); distance--) {
        const char *line = text_at(text, distance);
        bool is_hang = has_word(line, hangs);
        if (is_hang != has_word(line, crashes) && general_frame_shape(line) == FRAME_NONE)
            return is_hang ? PROSE_HANG : PROSE_CRASH;
    }
    return PROSE_SILENT;
}

uint32_t surroundings_handling(struct text *text) {
    static const char *const words[] = {"exception ignored",  "exception was handled", "exception was ignored",
                                        "caught as expected", "caught and ignored",    NULL};
    for (int distance = 0; distance >= -1 && text_at(text, distance); distance--)
        if (has_word(text_at(text, distance), words))
            return text_number(text, distance);
    return 0;
}

static struct stamp stamp_of(const char *line) {
    const char *colon = strchr(line, ':');
    uint64_t hour = 0;
    uint64_t minute = 0;
    uint64_t second = 0;
    if (!colon || colon == line || colon - line > LONGEST_BEFORE_CLOCK)
        return (struct stamp){0};
    const char *clock = colon - 1 - (colon - line > 1 && ascii_is_digit(colon[-2]));
    if (!scan(clock, "%d:%d:%d", &hour, &minute, &second) || hour > 23 || minute > 59 || second > 60)
        return (struct stamp){0};
    struct stamp stamp = {.seconds = optional_of((hour * 60 + minute) * 60 + second)};
    for (const char *at = clock - line > DATE_LENGTH ? clock - DATE_LENGTH : line; at < clock; at++)
        stamp.day = ascii_is_digit(*at) ? stamp.day * 10 + (uint64_t)(*at - '0') : stamp.day;
    return stamp;
}

struct stamp surroundings_stamp(struct text *text) {
    struct stamp stamp = {0};
    for (int distance = 0; !stamp.seconds.known && distance >= -LINES_TO_STAMP && text_line(text, distance); distance--)
        stamp = stamp_of(text_line(text, distance)->stamp);
    return stamp;
}

bool surroundings_open_event_log(struct text *text) {
    const char *start = text_passage(text, 0, 2);
    start = scan(start, "<?xml %*?>") ? scan(start, "<?xml %*?>") : start;
    return scan(start, "<Events>") || scan(start, "<Event xmlns");
}

void unread_consider(struct unread *unread, struct text *text) {
    static const char *const faults[] = {"exception", "crash", "faulting", "violation", NULL};
    const char *line = text_at(text, 0);
    struct span file = unread->name_count < UNREAD_NAMES ? general_module(line) : (struct span){0};
    const char *rest = span_end(file);
    bool is_frame = file.length && ((*rest == '!' && rest[1] > ' ') || scan(rest, " + %x", NULL));
    if (!is_frame && (!file.length || span_ends_with(file, ".exe") || !shape_phrase(line, faults)))
        return;
    unread->has_frames |= is_frame;
    if (!unread->count++)
        unread->first_line = text_number(text, 0);
    const char *name = path_name(span_copy(&text->evidence->arena, file));
    for (size_t i = 0; name && i < unread->name_count; i++)
        name = ascii_equal(name, unread->names[i]) ? NULL : name;
    if (name || unread->count > LINES_NEAR)
        unread->names[unread->name_count++] = name;
}

/* A name that the report has anyway was not lost. */
void unread_finish(const struct unread *unread, struct evidence *evidence) {
    const char *names = NULL;
    for (size_t i = 0; i < unread->name_count; i++) {
        bool is_known = !unread->names[i];
        for (size_t j = 0; !is_known && j < evidence->incidents.count; j++)
            is_known = incident_find_module(evidence->incidents.items[j], unread->names[i]) != NULL;
        if (!is_known)
            names = names ? arena_printf(&evidence->arena, "%s, %s", names, unread->names[i]) : unread->names[i];
    }
    if (!names)
        return;
    for (size_t i = 0; i < evidence->incidents.count; i++)
        evidence->incidents.items[i]->has_unread = true;
    if (evidence->incidents.count)
        evidence_note(evidence, "text-not-understood",
                      "Lines from %u on look like parts of a report and name %s, but were not understood. The answer "
                      "leaves them out.",
                      (unsigned)unread->first_line, names);
    else
        evidence_fail(
            evidence, unread->has_frames ? "unsupported-format" : "no-evidence",
            "lines from %u on look like a report and name %s, but inquest does not know their format. Give it the "
            "\"Application Error\" entry from Event Viewer, or a dump; or describe the format with --knowledge",
            (unsigned)unread->first_line, names);
}
