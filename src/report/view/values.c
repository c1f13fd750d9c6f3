/* The way of a bad value, its variables, and the source at both its ends. */
#include "report/view/analysis.h"

#include "base/path.h"
#include "base/utf.h"
#include "report/view/findings.h"
#include "report/view/stack.h"

#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_SHORT_VALUE = 70,
};

static const json_t *find_variable(const json_t *frames, const json_t *step) {
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i);
        const json_t *variables = json_object_get(frame, "variables");
        for (size_t j = json_array_size(variables);
             j-- > 0 && json_equal(json_object_get(frame, "function"), json_object_get(step, "function"));)
            if (json_equal(json_object_get(json_array_get(variables, j), "name"), json_object_get(step, "variable")))
                return json_array_get(variables, j);
    }
    return NULL;
}

static void put_variables(struct view *view, const json_t *incident, const json_t *steps) {
    const json_t *last = NULL;
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        const json_t *variable = find_variable(json_object_get(incident, "stack"), step);
        const char *value = document_get_text(variable, "value");
        if (!value || variable == last)
            continue;
        if (!last)
            view_section(view, "Variables on the bad value's way");
        last = variable;
        bool has_room = view->medium == MEDIUM_HTML || strlen(value) < LONGEST_SHORT_VALUE;
        size_t length = has_room ? strlen(value) : LONGEST_SHORT_VALUE;
        length = utf8_boundary(value, length);
        view_line(view);
        view_spanf(view, INK_FAINT, "  %s: ", document_get_text(step, "function"));
        view_spanf(view, INK_PLAIN, "%s = %.*s%s", document_get_text(variable, "name"), (int)length, value,
                   value[length] ? "..." : "");
    }
}

static void put_steps(struct view *view, const json_t *steps) {
    if (json_array_size(steps) > 1)
        view_section(view, "The bad value's way, from the fault back");
    for (size_t i = 0; json_array_size(steps) > 1 && i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        const char *file = document_get_text(step, "file");
        view_bullet(
            view, INK_PLAIN,
            view_format(
                view, "In %s%s, %s.", stack_place(view, step),
                file ? view_format(view, " (%s:%" PRIu64 ")", path_name(file), document_get_number(step, "line")) : "",
                view_join(view, document_get_text(step, "text"), "", "")));
    }
}

static void put_source(struct view *view, const json_t *lines) {
    const char *text = document_get_text(lines, "text");
    const char *file = document_get_text(lines, "file");
    if (!text || !file)
        return;
    view_section(view,
                 view_join(view, path_name(file), " ",
                           document_get_flag(lines, "checked") ? NULL : "(may have changed since it was compiled)"));
    for (uint64_t number = document_get_number(lines, "first_line"); *text; number++) {
        size_t length = strcspn(text, "\n");
        bool is_marked = number == document_get_number(lines, "line");
        view_line(view);
        view_spanf(view, is_marked ? INK_ALARM : INK_FAINT, "%c%5" PRIu64 "  ", is_marked ? '>' : ' ', number);
        view_spanf(view, INK_PLAIN, "%.*s", (int)length, text);
        text += length + (text[length] != '\0');
    }
}

void values_view(struct view *view, const json_t *incident) {
    const json_t *steps = json_object_get(json_object_get(incident, "origin"), "steps");
    const json_t *sources = json_object_get(incident, "source_lines");
    if (findings_view_gives_all(view))
        put_steps(view, steps);
    put_variables(view, incident, steps);
    for (size_t i = 0; i < json_array_size(sources); i++)
        put_source(view, json_array_get(sources, i));
}
