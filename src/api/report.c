#include "api/context.h"

#include "api/render.h"
#include "api/roster.h"
#include "os/thread.h"
#include "symbols/store.h"

#include <stdlib.h>
#include <string.h>

struct inq_report {
    struct document document;
    int exit_code;
    /* The text of values that are not strings, by pointer, made when first asked for. */
    json_t *spelled;
    struct monitor *spelled_lock;
    struct roster *roster; /* or NULL */
    atomic_size_t keepers; /* besides its maker */
};

/* From the tree alone, so that a saved report exits as the call that made it did. */
static int exit_code_of(const json_t *root) {
    if (json_object_get(root, "error") || json_array_size(json_object_get(root, "skipped")))
        return REPORT_BAD_INPUT;
    const json_t *overview = json_object_get(root, "overview");
    if (overview)
        return json_array_size(json_object_get(overview, "checks_failed")) ? REPORT_NEGATIVE : REPORT_MADE;
    if (json_object_get(root, "groups") && !json_object_get(root, "run"))
        return json_array_size(json_object_get(root, "groups")) ? REPORT_MADE : REPORT_BAD_INPUT;
    const json_t *codes = json_object_get(root, "codes");
    for (size_t i = 0; i < json_array_size(codes); i++)
        if (!json_array_size(json_object_get(json_array_get(codes, i), "matches")))
            return REPORT_NEGATIVE;
    if (json_object_get(root, "run"))
        return document_get_number(json_object_get(root, "run"), "failed") ? REPORT_NEGATIVE : REPORT_MADE;
    if (json_object_get(root, "release"))
        return document_get_flag(json_object_get(root, "release"), "passed") ? REPORT_MADE : REPORT_NEGATIVE;
    const json_t *findings = json_object_get(root, "findings");
    const char *also = document_get_flag(json_object_get(root, "load"), "strict") ? "warning" : "error";
    for (size_t i = 0; !json_array_size(json_object_get(root, "incidents")) && i < json_array_size(findings); i++)
        if (document_says(json_array_get(findings, i), "severity", "error") ||
            document_says(json_array_get(findings, i), "severity", also))
            return REPORT_NEGATIVE;
    return REPORT_MADE;
}

inq_status report_create(struct document *document, inq_report **report) {
    *report = malloc(sizeof **report);
    if (!*report) {
        document_deinit(document);
        return INQ_NO_MEMORY;
    }
    **report = (inq_report){*document, exit_code_of(document->root), json_object(), monitor_create(), NULL, 0};
    *document = (struct document){0};
    if (!(*report)->document.failed && (*report)->spelled && (*report)->spelled_lock)
        return INQ_OK;
    inq_report_destroy(*report);
    *report = NULL;
    return INQ_NO_MEMORY;
}

static bool has_note(const json_t *notes, const char *text) {
    for (size_t i = 0; i < json_array_size(notes); i++) {
        const char *known = document_get_text(json_array_get(notes, i), "text");
        if (known && strstr(known, text))
            return true;
    }
    return false;
}

inq_status report_note_symbol_path(inq_context *context, inq_status status, inq_report **report) {
    json_t *notes = *report ? json_object_get((*report)->document.root, "notes") : NULL;
    struct arena arena = {0};
    size_t position = 0;
    size_t added = 0;
    for (const char *text; notes && (text = symbol_store_next_path_problem(context->store, &arena, &position));)
        if (!has_note(notes, text))
            arena.failed |=
                json_array_insert_new(notes, added++, json_pack("{ssss}", "id", "symbol-path", "text", text)) != 0;
    if (arena.failed) {
        inq_report_destroy(*report);
        *report = NULL;
        status = INQ_NO_MEMORY;
    }
    arena_deinit(&arena);
    return status;
}

const json_t *report_tree(const inq_report *report) {
    return report->document.root;
}

void report_set_exit_code(inq_report *report, int exit_code) {
    if (report)
        report->exit_code = exit_code;
}

void report_set_roster(inq_report *report, struct roster *roster) {
    if (report)
        report->roster = roster;
    else
        roster_destroy(roster);
}

inq_report *inq_report_keep(const inq_report *report) {
    inq_report *kept = (inq_report *)report;
    if (kept)
        kept->keepers++;
    return kept;
}

void inq_report_destroy(inq_report *report) {
    if (!report || report->keepers--)
        return;
    document_deinit(&report->document);
    roster_destroy(report->roster);
    json_decref(report->spelled);
    monitor_destroy(report->spelled_lock);
    free(report);
}

static const char *spell(const inq_report *report, const char *pointer, const json_t *value) {
    if (!json_object_get(report->spelled, pointer)) {
        struct page page = {0};
        print_json(&page, value);
        if (!page.text.failed)
            (void)json_object_set_new(report->spelled, pointer, json_stringn(page.text.data, page.text.size - 1));
        page_deinit(&page);
    }
    return document_get_text(report->spelled, pointer);
}

static const json_t *find(const inq_report *report, const char *pointer) {
    if (!report || !pointer)
        return NULL;
    bool has_members = report->roster && (!*pointer || strncmp(pointer, "/groups", strlen("/groups")) == 0);
    return document_find(has_members ? roster_whole_tree(report->roster, report->document.root) : report->document.root,
                         pointer);
}

const char *inq_report_get(const inq_report *report, const char *pointer) {
    const json_t *value = find(report, pointer);
    if (!value || json_is_null(value) || json_is_string(value))
        return json_string_value(value);
    monitor_enter(report->spelled_lock);
    const char *text = spell(report, pointer, value);
    monitor_leave(report->spelled_lock);
    return text;
}

size_t inq_report_count(const inq_report *report, const char *pointer) {
    return json_array_size(find(report, pointer));
}

int inq_report_exit_code(const inq_report *report) {
    return report ? report->exit_code : REPORT_BAD_INPUT;
}

inq_status report_render(const inq_report *report, size_t earlier, const char *format, const char *options,
                         struct writer writer) {
    return report && format && writer.write
               ? render(report->document.root, report->roster, earlier, format, options, writer)
               : INQ_BAD_ARGUMENT;
}

inq_status inq_report_render(const inq_report *report, const char *format, const char *options, inq_write_fn write,
                             void *user) {
    return report_render(report, 0, format, options, (struct writer){write, user});
}

bool report_can_start(const inq_context *context, const char *const *words, size_t count, inq_report **report) {
    if (report)
        *report = NULL;
    for (size_t i = 0; words && i < count; i++)
        if (!words[i])
            return false;
    return context && words && count && report;
}
