#include "report/json/group_json.h"

#include "report/json/analysis_json.h"

/* A tree takes ten times the memory of its text, and nobody reads on that far. */
enum {
    GROUPS_WITH_STACKS = 1000,
    MOST_NOTES_ALIKE = 10, /* of one id */
};

static void add_tallies(struct document *document, json_t *parent, const char *key, const struct tallies *tallies,
                        const char *const *names) {
    json_t *list = document_array(document, parent, key);
    for (size_t i = 0; i < tallies->count; i++) {
        json_t *item = document_object(document, list, NULL);
        for (size_t j = 0; names[j]; j++)
            document_string(document, item, names[j], tallies->items[i].values[j]);
        document_positive(document, item, "count", tallies->items[i].count);
    }
}

static void add_example_modules(struct document *document, json_t *parent, const struct stack *stack) {
    json_t *list = document_array(document, parent, "modules");
    const struct frame *frames = stack->frames.items;
    for (size_t i = 0; i < stack->frames.count; i++) {
        const struct module *module = frames[i].module;
        size_t first = 0;
        while (module && (!frames[first].module || strcmp(frames[first].module->name, module->name) != 0))
            first++;
        if (!module || first < i)
            continue;
        json_t *item = document_object(document, list, NULL);
        document_string(document, item, "name", module->name);
        document_string(document, item, "category", category_name(module->category));
        document_flag(document, item, "main", module->is_main);
    }
}

static void add_example(struct document *document, json_t *parent, const struct example *example, bool with_stack) {
    json_t *object = document_object(document, parent, "example");
    document_string(document, object, "path", example->path);
    document_number(document, object, "incident", optional_of(example->incident));
    if (!with_stack)
        return;
    (void)stack_json(document, object, "stack", &example->stack);
    add_example_modules(document, object, &example->stack);
}

static void add_culprit(struct document *document, json_t *parent, const struct example *example) {
    json_t *object = document_object(document, parent, "culprit_module");
    document_string(document, object, "name", example->culprit);
    document_string(document, object, "path", example->culprit_path);
    document_string(document, object, "vendor", example->vendor);
    document_string(document, object, "product", example->product);
}

static void add_signatures(struct document *document, json_t *parent, const struct group *group) {
    json_t *list = document_array(document, parent, "signatures");
    for (size_t i = 0; i < group->buckets.count; i++) {
        json_t *item = document_object(document, list, NULL);
        document_string(document, item, "signature", group->buckets.items[i]->signature);
        document_positive(document, item, "count", group->buckets.items[i]->count);
    }
    list = document_array(document, parent, "joins");
    for (size_t i = 0; i < group->joins.count; i++) {
        const struct join *join = group->joins.items[i];
        json_t *item = document_object(document, list, NULL);
        document_string(document, item, "rule", join->rule);
        document_string(document, item, "text", join->text);
        json_t *pair = document_array(document, item, "signatures");
        for (size_t j = 0; j < COUNT_OF(join->buckets); j++)
            document_string(document, pair, NULL, join->buckets[j]->signature);
    }
}

void group_member_json(struct document *document, json_t *list, const struct group *group, size_t index) {
    const struct member *member = group_next_member(group, index);
    json_t *item = document_object(document, list, NULL);
    document_string(document, item, "path", member->path);
    document_number(document, item, "incident", optional_of(member->incident));
    document_string(document, item, "time", member->time);
    document_positive(document, item, "count", member->count > 1 ? member->count : 0);
    if (member->bucket != group->buckets.items[0])
        document_string(document, item, "signature", member->bucket->signature);
}

void groups_add_members(struct document *document, json_t *parent, const struct grouping *grouping) {
    const json_t *groups = json_object_get(parent, "groups");
    for (size_t i = 0; i < json_array_size(groups) && !document->failed; i++) {
        json_t *list = document_array(document, json_array_get(groups, i), "members");
        for (size_t j = 0; j < grouping->groups.items[i].member_count; j++)
            group_member_json(document, list, &grouping->groups.items[i], j);
    }
}

static void add_group(struct document *document, json_t *list, const struct group *group) {
    json_t *object = document_object(document, list, NULL);
    document_string(document, object, "signature", group->buckets.items[0]->signature);
    document_positive(document, object, "count", group->count);
    document_string(document, object, "kind", incident_kind_name(group->example->kind));
    document_string(document, object, "first_seen", group->first_seen);
    document_string(document, object, "last_seen", group->last_seen);
    verdict_json(document, object, &group->verdict);
    json_t *findings = document_array(document, object, "findings");
    for (size_t i = 0; i < group->findings.count; i++)
        finding_json(document, findings, &group->findings.items[i]);
    add_example(document, object, group->example, json_array_size(list) <= GROUPS_WITH_STACKS);
    if (json_object_get(document->root, "overview") && group->verdict.culprit && group->example->culprit)
        add_culprit(document, object, group->example);
    add_signatures(document, object, group);
    add_tallies(document, object, "programs", &group->programs, (const char *const[]){"name", NULL});
    add_tallies(document, object, "versions", &group->versions, (const char *const[]){"module", "version", NULL});
    add_tallies(document, object, "systems", &group->systems, (const char *const[]){"os", "version", "arch", NULL});
    if (group->uptimes.count) {
        json_t *uptime = document_object(document, object, "uptime");
        document_number(document, uptime, "least", optional_of(group->uptimes.least));
        document_number(document, uptime, "median", optional_of(group->uptimes.median));
        document_number(document, uptime, "most", optional_of(group->uptimes.most));
        document_positive(document, uptime, "count", group->uptimes.count);
    }
}

void groups_json(struct document *document, json_t *parent, const struct collection *collection,
                 const struct grouping *grouping) {
    document_positive(document, parent, "signature_version", SIGNATURE_VERSION);
    document_number(document, parent, "input_count", optional_of(collection->input_count));
    document_number(document, parent, "incident_count", optional_of(collection->incident_count + collection->omitted));
    json_t *list = document_array(document, parent, "groups");
    for (size_t i = 0; i < grouping->groups.count; i++)
        add_group(document, list, &grouping->groups.items[i]);
    list = document_array(document, parent, "skipped");
    for (size_t i = 0; i < collection->skipped.count; i++) {
        const struct skipped *skipped = &collection->skipped.items[i];
        json_t *item = document_object(document, list, NULL);
        document_string(document, item, "path", skipped->path);
        document_string(document, item, "id", skipped->problem.id);
        document_string(document, item, "text", skipped->problem.text);
    }
}

static void add_names(struct document *document, struct arena *arena, const char *key, const struct hash_map *table) {
    void **names = table->count ? hash_map_sorted(table, arena) : NULL;
    json_t *list = names ? document_array(document, document->root, key) : NULL;
    for (size_t i = 0; names && i < table->count; i++)
        document_string(document, list, NULL, *(const char **)names[i]);
}

static void add_note(struct document *document, json_t *notes, const char *id, const char *text) {
    json_t *note = document_object(document, notes, NULL);
    document_string(document, note, "id", id);
    document_string(document, note, "text", text);
}

static void add_input_notes(struct document *document, struct collection *collection, json_t *notes) {
    struct arena *arena = &collection->arena;
    const struct input_note **sorted = (const struct input_note **)hash_map_sorted(&collection->notes, arena);
    for (size_t i = 0, alike = 0; sorted && i < collection->notes.count; i++) {
        const struct input_note *kept = sorted[i];
        bool is_last = i + 1 == collection->notes.count || sorted[i + 1]->note.id != kept->note.id;
        if (++alike <= MOST_NOTES_ALIKE)
            add_note(document, notes, kept->note.id,
                     kept->count == 1
                         ? arena_printf(arena, "%s: %s", kept->path, kept->note.text)
                         : arena_printf(arena, "%s and %zu more: %s", kept->path, kept->count - 1, kept->note.text));
        else if (is_last)
            add_note(document, notes, kept->note.id,
                     arena_printf(arena, "There are %zu more notes of this kind; the inputs' own reports have them.",
                                  alike - MOST_NOTES_ALIKE));
        alike = is_last ? 0 : alike;
    }
}

void group_report_json(struct document *document, struct collection *collection, const struct grouping *grouping) {
    json_t *root = document->root;
    verdict_json(document, root, &grouping->verdict);
    json_t *findings = document_array(document, root, "findings");
    for (size_t i = 0; i < grouping->findings.count; i++)
        finding_json(document, findings, &grouping->findings.items[i]);
    json_t *notes = document_array(document, root, "notes");
    if (collection->duplicates)
        add_note(document, notes, "repeated-members",
                 arena_printf(&collection->arena,
                              "%zu failures came again with the same path, time and process id, and were counted once. "
                              "An input was given twice, or together with its saved report.",
                              collection->duplicates));
    if (collection->earlier_grouping)
        add_note(
            document, notes, "earlier-groups",
            arena_printf(
                &collection->arena,
                "%s is a report of groups, which holds too little of each failure to group it anew, so it "
                "was passed over. Plain `inquest FILE` shows it; to merge, give `group` what `inquest --json` wrote.",
                collection->earlier_grouping));
    add_input_notes(document, collection, notes);
    add_names(document, &collection->arena, "users", &collection->users);
    add_names(document, &collection->arena, "machines", &collection->machines);
    groups_json(document, root, collection, grouping);
}
