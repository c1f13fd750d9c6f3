#include "tools/where/address_map.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/utf.h"
#include "read/text/dialects.h"
#include "read/text/lines.h"
#include "tools/where/profiling.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_COMPLAINTS = 8,
    LONGEST_QUOTE = 160,
};

static void add_complaint(struct arena *arena, struct survey *survey, struct complaint complaint, const char *text) {
    for (size_t i = 0; i < survey->complaints.count; i++)
        if (survey->complaints.items[i].hints == complaint.hints)
            return;
    /* Of a long line, quote the part from the phrase on. */
    for (const char *later = text; strlen(text) > LONGEST_QUOTE && (later = strchr(later + 1, ' '));) {
        struct complaint again = {0};
        if (!profiling_complaint(later, &again) || again.hints != complaint.hints)
            break;
        text = later + 1;
    }
    size_t length = strlen(text);
    size_t shown = length < LONGEST_QUOTE ? length : LONGEST_QUOTE;
    shown = utf8_boundary(text, shown);
    complaint.text = arena_printf(arena, "%.*s%s", (int)shown, text, shown < length ? "..." : "");
    if (survey->complaints.count < MOST_COMPLAINTS)
        ARRAY_APPEND(arena, &survey->complaints, complaint);
}

/* Wrapping may have broken a phrase over two lines. */
static void read_line(struct arena *arena, struct survey *survey, struct lines *lines, struct buffer *passage) {
    const struct line *line = lines_at(lines, 0);
    const struct line *next = lines_at(lines, 1);
    struct complaint complaint = {.line = line->number};
    buffer_truncate(passage, 0);
    buffer_printf(passage, " %s ", line->text);
    bool found = profiling_complaint(buffer_text(passage), &complaint);
    if (!found && next && !strchr(line->text, '%') && !profiling_complaint(next->text, &complaint)) {
        buffer_append_text(passage, next->text);
        found = profiling_complaint(buffer_text(passage), &complaint);
    }
    if (found)
        add_complaint(arena, survey, complaint, buffer_text(passage) + 1);
}

static void find_runtime(struct survey *survey, struct lines *lines, struct buffer *passage) {
    for (; lines_at(lines, 0); lines_advance(lines)) {
        buffer_truncate(passage, 0);
        buffer_printf(passage, " %s ", lines_at(lines, 0)->text);
        survey->mentioned_runtime =
            profiling_likelier_runtime(survey->mentioned_runtime, profiling_runtime_of_words(buffer_text(passage)));
    }
}

void survey_read_complaints(struct arena *arena, struct survey *survey, struct slice bytes) {
    struct lines *lines = lines_create(slice_part(bytes, 0, COMPLAINTS_SEARCHED));
    struct buffer passage = {0};
    if (!lines) {
        arena->failed = true;
        return;
    }
    struct lines_mark start = lines_mark(lines);
    for (; lines_at(lines, 0); lines_advance(lines))
        read_line(arena, survey, lines, &passage);
    if (survey->complaints.count) {
        lines_return(lines, start);
        find_runtime(survey, lines, &passage);
    }
    arena->failed |= passage.failed;
    buffer_deinit(&passage);
    lines_destroy(lines);
}

static bool is_spelt_as_address(const struct incident *incident, struct slice bytes) {
    char address[sizeof "ffffffffc0000000"];
    (void)snprintf(address, sizeof address, "ffffffff%08" PRIx32, (uint32_t)incident->code.value);
    struct lines *lines = lines_create(slice_part(bytes, 0, COMPLAINTS_SEARCHED));
    bool found = false;
    if (!lines)
        return false;
    for (const struct line *line; !found && (line = lines_at(lines, 0)); lines_advance(lines))
        found = line->number == incident->first_line && strstr(line->text, address);
    lines_destroy(lines);
    return found;
}

bool complaints_mistaken_for_codes(const struct evidence *evidence, struct slice bytes) {
    for (size_t i = 0; i < evidence->incidents.count; i++) {
        const struct incident *incident = evidence->incidents.items[i];
        if (!ascii_equal(incident->source, dialect_bare_code.source) || !is_spelt_as_address(incident, bytes))
            return false;
    }
    return evidence->incidents.count != 0;
}
