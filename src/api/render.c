#include "api/render.h"

#include "api/roster.h"
#include "base/ascii.h"
#include "base/utf.h"
#include "os/this_pc.h"
#include "report/redact/redact.h"
#include "report/view/analysis.h"
#include "report/view/code.h"
#include "report/view/group.h"
#include "tools/cab/package_view.h"
#include "tools/deps/load_view.h"
#include "tools/deps/release.h"
#include "tools/driver/driver_report.h"
#include "tools/run/run_view.h"
#include "tools/where/where_view.h"

#include <stdlib.h>
#include <string.h>

enum {
    NARROWEST = 40,
    WIDEST = 100,
};

/* A report's kind shows in its keys. The first row that fits is used. */
static const struct {
    const char *key;
    view_fn *build;
} views[] = {
    {"release", release_view},
    {"error", analysis_view},
    {"run", run_view},
    {"packages", package_view},
    {"load", load_view},
    {"addresses", where_view},
    {"driver", driver_view},
    {"codes", code_view},
    {"overview", overview_view},
    {"groups", group_view},
    {"best_incident", analysis_view},
};

static const struct printer {
    const char *format;
    void (*print)(struct page *page, const struct view *view);
} printers[] = {
    [MEDIUM_TERMINAL] = {"text", print_text},
    [MEDIUM_MARKDOWN] = {"markdown", print_markdown},
    [MEDIUM_HTML] = {"html", print_html},
};

struct rendering {
    struct view view;
    struct page page;
    bool redact;
};

static view_fn *view_of(const json_t *report) {
    for (size_t i = 0; i < COUNT_OF(views); i++)
        if (json_object_get(report, views[i].key))
            return views[i].build;
    return NULL;
}

bool render_knows(const json_t *report) {
    return view_of(report) != NULL;
}

static bool is_number_option(const char *option, const char *name, unsigned long *number) {
    char *end = NULL;
    if (strncmp(option, name, strlen(name)) != 0)
        return false;
    *number = strtoul(option + strlen(name), &end, 10);
    return ascii_is_digit(option[strlen(name)]) && !*end;
}

static bool take_option(struct rendering *rendering, const char *option) {
    unsigned long number = 0;
    if (is_number_option(option, "width=", &number)) {
        /* Some terminals wrap a line that just fills them. */
        if (number && number <= WIDEST)
            rendering->view.width = number > NARROWEST ? (unsigned)number - 1 : NARROWEST;
    } else if (is_number_option(option, "part=", &number))
        rendering->page.part = number;
    else if (strcmp(option, "color") == 0)
        rendering->page.color = true;
    else if (strcmp(option, "all-threads") == 0 || strcmp(option, "verbose") == 0)
        rendering->view.complete = true;
    else if (strcmp(option, "heading") == 0)
        rendering->view.heading = true;
    else if (strcmp(option, "embed") == 0)
        rendering->view.embedded = true;
    else if (strcmp(option, "redact") == 0)
        rendering->redact = true;
    else
        return !*option;
    return true;
}

static bool take_options(struct rendering *rendering, const char *options) {
    while (options && *options) {
        char option[32] = {0};
        size_t length = strcspn(options, ",");
        if (length >= sizeof option || !take_option(rendering, memcpy(option, options, length)))
            return false;
        options += length + (options[length] == ',');
    }
    return true;
}

/* False if there is no such format. */
static bool print_report(struct view *view, struct page *page, const char *format, const json_t *report) {
    if (strcmp(format, "json") == 0) {
        print_json(page, report);
        return true;
    }
    size_t medium = 0;
    while (medium < COUNT_OF(printers) && strcmp(printers[medium].format, format) != 0)
        medium++;
    view_fn *build = view_of(report);
    if (medium == COUNT_OF(printers) || !build)
        return false;
    const char *path = document_get_text(json_object_get(report, "input"), "path");
    view->medium = (enum medium)medium;
    build(view, report);
    if (medium != MEDIUM_TERMINAL && path && !view->heading && !view->embedded && !json_object_get(report, "error"))
        view_paragraph(view, INK_FAINT, view_format(view, "Made by inquest from %s", path));
    if (!view->arena.failed)
        printers[medium].print(page, view);
    return true;
}

inq_status render(json_t *report, struct roster *roster, size_t earlier, const char *format, const char *options,
                  struct writer writer) {
    struct rendering rendering = {.view.width = WIDEST};
    struct page *page = &rendering.page;
    if (!take_options(&rendering, options))
        return INQ_BAD_ARGUMENT;
    page->part += earlier;
    if (roster && !rendering.redact && strcmp(format, "json") == 0)
        return roster_write_json(roster, report, writer);
    /* A terminal lists no members, but redaction learns names from their paths. */
    if (roster && (rendering.redact || strcmp(format, "text") != 0))
        report = roster_whole_tree(roster, report);
    json_t *redacted = NULL;
    if (report && rendering.redact)
        report = redacted = redact_report(report, this_pc_user(&page->scratch), this_pc_name(&page->scratch));
    inq_status status = INQ_OK;
    if (report && !print_report(&rendering.view, page, format, report))
        status = INQ_BAD_ARGUMENT;
    else if (!report || page->text.failed || page->scratch.failed || rendering.view.arena.failed)
        status = INQ_NO_MEMORY;
    else if (writer.write(writer.user, buffer_text(&page->text), page->text.size) != 0)
        status = INQ_STOPPED;
    json_decref(redacted);
    view_deinit(&rendering.view);
    page_deinit(page);
    return status;
}

/* A stray byte is harmful, since a terminal may take it for a C1 control. */
int inq_is_harmless(const char *text, size_t *length) {
    struct cursor cursor = cursor_at(slice_make(text, UTF8_LONGEST), 0); /* a NUL ends any sequence */
    uint32_t code_point = utf8_next(&cursor);
    *length = cursor.offset;
    return !page_is_control(code_point) && (code_point != UTF_REPLACEMENT || *length > 1);
}
