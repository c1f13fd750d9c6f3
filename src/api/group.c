#include "api/group.h"

#include "api/batch.h"
#include "api/render.h"
#include "api/roster.h"
#include "api/saved.h"
#include "group/foreign.h"

struct gathering {
    struct collection *collection;
    struct familiar *familiar;
};

static bool add_text(const struct gathering *gathering, const char *name, struct slice text) {
    struct collection *collection = gathering->collection;
    struct arena scratch = {0};
    struct saved_report report;
    bool is_whole = saved_read(&scratch, gathering->familiar, text, &report);
    foreign_complete(&report);
    if (!is_whole && !scratch.failed)
        collection_skip(collection, name, saved_damaged);
    else if (report.is_grouping && !report.incidents.count)
        collection_pass_over(collection, name);
    else
        collection_add(collection, &scratch, &report, name);
    if (scratch.failed)
        collection_fail(collection);
    arena_deinit(&scratch);
    return !report.is_grouping || report.incidents.count;
}

static bool add_saved(void *gathering, const struct input *line) {
    return add_text(gathering, line->path, line->bytes);
}

static inq_status add_result(void *gathering, struct result *result) {
    struct collection *collection = ((const struct gathering *)gathering)->collection;
    const char *id = inq_report_get(result->report, "/error/id");
    if (result->analysis)
        collection_add_evidence(collection, &result->analysis->evidence, &result->analysis->diagnosis);
    else if (id)
        collection_skip(collection, inq_report_get(result->report, "/input/path"),
                        (struct note){id, inq_report_get(result->report, "/error/text")});
    return INQ_OK;
}

void group_reports(struct document *document, json_t *parent, const json_t *const *reports, size_t count) {
    struct collection collection;
    collection_init(&collection);
    for (size_t i = 0; i < count && !collection.arena.failed; i++) {
        struct page page = {0};
        print_json(&page, reports[i]);
        add_text(&(struct gathering){&collection, NULL}, "-", slice_make(page.text.data, page.text.size));
        collection.arena.failed |= page.text.failed;
        page_deinit(&page);
    }
    struct grouping grouping;
    groups_find(&collection, &grouping);
    if (!collection.arena.failed)
        groups_json(document, parent, &collection, &grouping);
    groups_add_members(document, parent, &grouping);
    document->failed |= collection.arena.failed;
    collection_deinit(&collection);
}

/* Takes the roster over. */
static inq_status finish(struct roster *roster, inq_report **report) {
    groups_find(&roster->collection, &roster->grouping);
    struct document document;
    document_start(&document);
    if (!roster->collection.arena.failed)
        group_report_json(&document, &roster->collection, &roster->grouping);
    document.failed |= roster->collection.arena.failed;
    inq_status status = report_create(&document, report);
    report_set_roster(*report, roster);
    return status;
}

static inq_status group(inq_context *context, struct batch_inputs inputs, inq_report **report) {
    if (!report)
        return INQ_BAD_ARGUMENT;
    *report = NULL;
    static const struct batch_job job = {.analyze = analyze_for_grouping, .take_saved = add_saved};
    struct roster *roster = roster_create(context ? context->jobs : 0);
    if (!roster)
        return INQ_NO_MEMORY;
    struct gathering gathering = {&roster->collection, familiar_create()};
    inq_status status = batch_run(context, &job, inputs, add_result, &gathering);
    familiar_destroy(gathering.familiar);
    if (status == INQ_OK)
        return report_note_symbol_path(context, finish(roster, report), report);
    roster_destroy(roster);
    return status;
}

inq_status inq_group_paths(inq_context *context, const char *const *paths, size_t count, inq_report **report) {
    return group(context, (struct batch_inputs){paths, NULL, count}, report);
}

inq_status inq_group_inputs(inq_context *context, const inq_input *inputs, size_t count, inq_report **report) {
    return group(context, (struct batch_inputs){NULL, inputs, count}, report);
}
