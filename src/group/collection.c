#include "group/collection.h"

#include "base/buffer.h"
#include "base/calendar.h"
#include "blame/arbiter.h"
#include "group/names.h"
#include "os/thread.h"

#include <inttypes.h>
#include <stdlib.h>

/* An incident, and the keys that can be worked out before the lock is taken. */
struct entry {
    const char *path;
    size_t index;
    const struct saved_incident *saved;
    struct signature signature;
    const char *variant_key;
    const char *culprit_key;
    const char *opinion_key;
    struct environment environment;
    const char *modules_key; /* NULL without a full list */
    ARRAY(const struct module *) modules;
};

void collection_init(struct collection *collection) {
    *collection = (struct collection){.lock = monitor_create()};
    collection->arena.failed = !collection->lock;
}

void collection_deinit(struct collection *collection) {
    for (size_t i = 0; i < collection->opinions.capacity; i++) {
        const struct opinion *opinion = collection->opinions.slots[i].record;
        if (opinion)
            free(opinion->example);
    }
    monitor_destroy(collection->lock);
    arena_deinit(&collection->arena);
}

static void add_line(struct buffer *key, const char *text, size_t length) {
    char *room = buffer_extend(key, length + 1);
    if (room) {
        memcpy(room, text, length);
        room[length] = '\n';
    }
}

static void add_text(struct buffer *key, const char *text) {
    add_line(key, text ? text : "", text ? strlen(text) : 0);
}

static void add_number(struct buffer *key, uint64_t number) {
    char digits[2 * sizeof number];
    size_t length = 0;
    for (; number; number >>= 4)
        digits[length++] = "0123456789abcdef"[number & 0xF];
    add_line(key, digits, length);
}

static const char *variant_key(struct arena *scratch, const struct signature *signature) {
    struct buffer key = {0};
    add_text(&key, signature->text);
    for (size_t i = 0; i < signature->path.count; i++) {
        const struct step *step = &signature->path.steps[i];
        add_text(&key, step->key);
        add_number(&key, step->site << 2 | (uint64_t)step->scanned << 1 | step->named);
    }
    add_text(&key, signature->places);
    add_text(&key, signature->fault);
    add_number(&key, signature->anchor << 4 | (size_t)signature->unstated << 3 | (size_t)signature->in_helper << 2 |
                         (size_t)signature->wanders << 1 | signature->path.entered);
    add_number(&key, signature->timestamp);
    add_number(&key, signature->version);
    return buffer_finish(&key, scratch);
}

static struct environment environment_of(struct arena *scratch, const struct saved_incident *saved) {
    const struct incident *incident = &saved->incident;
    const struct module *program = incident_main_module(incident);
    const struct module *culprit = saved->verdict.culprit;
    struct environment environment = {
        .program = program ? program->name : incident->process,
        .program_version = program ? program->version.value : 0,
        .culprit = culprit && culprit != program ? culprit->name : NULL,
        .culprit_version = culprit ? culprit->version.value : 0,
        .os = os_name(incident->os),
        .os_version = incident->os_version,
        .arch = arch_name(incident->arch),
    };
    if (environment.program)
        environment.program_key = names_module(scratch, &(struct module){.name = environment.program});
    struct buffer key = {0};
    const char *texts[] = {environment.program, environment.culprit, environment.os, environment.os_version,
                           environment.arch};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        add_text(&key, texts[i]);
    add_number(&key, environment.program_version);
    add_number(&key, environment.culprit_version);
    environment.key = buffer_finish(&key, scratch);
    return environment;
}

static int compare_modules(const void *left, const void *right) {
    return strcmp((*(const struct module *const *)left)->name, (*(const struct module *const *)right)->name);
}

static bool is_guest(const struct module *module) {
    return module_is_intruder(module) || module->category == CATEGORY_GRAPHICS_DRIVER;
}

static void list_modules(struct arena *scratch, struct entry *entry) {
    const struct incident *incident = &entry->saved->incident;
    for (size_t i = 0; i < incident->modules.count; i++) {
        const struct module *module = incident->modules.items[i];
        if (!module->is_main && !module->unloaded && !module_is_messenger(module))
            ARRAY_APPEND(scratch, &entry->modules, module);
    }
    if (entry->modules.count)
        qsort((void *)entry->modules.items, entry->modules.count, sizeof *entry->modules.items, compare_modules);
    struct buffer key = {0};
    for (size_t i = 0; i < entry->modules.count; i++) {
        buffer_append_char(&key, is_guest(entry->modules.items[i]) ? '+' : '-');
        add_text(&key, entry->modules.items[i]->name);
    }
    entry->modules_key = buffer_finish(&key, scratch);
}

/* Earlier versions saved no caveats, so nothing shows that theirs could be lifted. */
static enum confidence corroborated_confidence(const struct verdict *verdict) {
    struct verdict raised = *verdict;
    arbiter_corroborate(&raised);
    bool has_caveats = false;
    for (size_t i = CAVEAT_NONE + 1; i < CAVEAT_COUNT; i++)
        has_caveats |= verdict->caveats.has[i];
    return has_caveats && raised.confidence == verdict->confidence + 1 ? raised.confidence : verdict->confidence;
}

static bool is_by_namespace(const struct saved_incident *saved) {
    return saved->verdict.culprit && saved->verdict.culprit->kind == UNIT_ASSEMBLY && !saved->incident.from_dump;
}

static void prepare(struct arena *scratch, struct entry *entry) {
    const struct verdict *verdict = &entry->saved->verdict;
    signature_make(scratch, &entry->saved->incident, verdict, &entry->signature);
    entry->variant_key = variant_key(scratch, &entry->signature);
    entry->culprit_key = verdict->culprit ? names_module(scratch, verdict->culprit) : NULL;
    struct buffer key = {0};
    add_text(&key, entry->signature.text);
    add_text(&key, entry->culprit_key);
    add_number(&key, is_by_namespace(entry->saved));
    add_number(&key, (uint64_t)verdict->cause << 16 | corroborated_confidence(verdict) << 8 | verdict->confidence);
    entry->opinion_key = buffer_finish(&key, scratch);
    entry->environment = environment_of(scratch, entry->saved);
    if (entry->saved->incident.has_module_list)
        list_modules(scratch, entry);
}

static const char *intern(struct collection *collection, const char *text) {
    return hash_map_intern(&collection->texts, &collection->arena, text);
}

static const struct environment *keep_environment(struct collection *collection, const struct environment *seen) {
    struct environment *kept = hash_map_find(&collection->environments, seen->key);
    if (kept)
        return kept;
    kept = hash_map_get(&collection->environments, &collection->arena, seen->key, sizeof *kept);
    if (!kept)
        return NULL;
    const char *key = kept->key;
    *kept = *seen;
    kept->key = key;
    const char **texts[] = {&kept->program, &kept->program_key, &kept->culprit, &kept->os_version};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = intern(collection, *texts[i]);
    return kept;
}

static const struct module_set *keep_modules(struct collection *collection, struct arena *scratch,
                                             const struct entry *entry) {
    struct arena *arena = &collection->arena;
    struct module_set *set = hash_map_get(&collection->module_sets, arena, entry->modules_key, sizeof *set);
    if (!set || set->modules)
        return set;
    set->modules = (const struct loaded_module **)arena_alloc_array(arena, entry->modules.count, sizeof *set->modules);
    for (size_t i = 0; set->modules && i < entry->modules.count; i++) {
        const struct module *module = entry->modules.items[i];
        struct loaded_module *loaded =
            hash_map_get(&collection->modules, arena, names_module(scratch, module), sizeof *loaded);
        if (!loaded)
            break;
        if (!loaded->name || strcmp(module->name, loaded->name) > 0)
            loaded->name = intern(collection, module->name);
        loaded->is_guest |= is_guest(module);
        set->modules[set->count++] = loaded;
    }
    return set;
}

static void keep_variant(struct collection *collection, struct bucket *bucket, const struct entry *entry) {
    struct arena *arena = &collection->arena;
    const struct signature *signature = &entry->signature;
    const struct path *path = &signature->path;
    struct variant *variant = hash_map_get(&collection->variants, arena, entry->variant_key, sizeof *variant);
    if (!variant || variant->bucket)
        return;
    *variant = (struct variant){
        .key = variant->key,
        .bucket = bucket,
        .family = intern(collection, signature->family),
        .steps = arena_alloc_array(arena, path->count, sizeof *variant->steps),
        .anchor = signature->anchor,
        .in_helper = signature->in_helper,
        .wanders = signature->wanders,
        .places = intern(collection, signature->places),
        .fault = intern(collection, signature->fault),
        .fault_in_system = signature->fault_in_system,
        .calls = intern(collection, signature->calls),
        .unstated = signature->unstated,
        .timestamp = signature->timestamp,
        .version = signature->version,
    };
    for (size_t i = 0; variant->steps && i < path->count; i++) {
        const struct step *step = &path->steps[i];
        struct node *node = hash_map_get(&collection->nodes, arena, step->key, sizeof *node);
        if (!node)
            return;
        node->module = intern(collection, step->module);
        bool is_hub = (step->meaning & NAME_HUB) || (path->entered && i + 1 == path->count);
        variant->steps[variant->count++] = (struct variant_step){node, step->site, is_hub, step->named, step->scanned};
    }
}

static void keep_opinion(struct collection *collection, struct arena *scratch, struct bucket *bucket,
                         const struct entry *entry, size_t count) {
    struct opinion *opinion =
        hash_map_get(&collection->opinions, &collection->arena, entry->opinion_key, sizeof *opinion);
    if (!opinion)
        return;
    if (!opinion->example) {
        opinion->cause = entry->saved->verdict.cause;
        opinion->confidence = entry->saved->verdict.confidence;
        opinion->corroborated = corroborated_confidence(&entry->saved->verdict);
        opinion->culprit_key = intern(collection, entry->culprit_key);
        opinion->is_by_namespace = is_by_namespace(entry->saved);
        opinion->next = bucket->opinions;
        bucket->opinions = opinion;
    }
    opinion->count += count;
    if (!example_offer(scratch, &opinion->example, entry->path, entry->index, entry->saved, &entry->signature))
        collection->arena.failed = true;
}

static struct member *add_member(struct collection *collection, struct bucket *bucket, struct member member) {
    struct member *kept = member.count ? ARENA_NEW(&collection->arena, struct member) : NULL;
    if (!kept)
        return NULL;
    *kept = member;
    kept->bucket = bucket;
    kept->next = bucket->members;
    bucket->members = kept;
    bucket->member_count++;
    bucket->count += member.count;
    collection->incident_count += member.count;
    return kept;
}

static const char *time_text(struct arena *arena, struct optional seconds) {
    return seconds.known ? calendar_time_text(arena, seconds.value) : NULL;
}

static void add_recurrences(struct collection *collection, struct bucket *bucket, struct member member,
                            const struct recurrences *recurrences) {
    for (size_t i = 0; i < recurrences->listed.count; i++) {
        const struct recurrence *recurrence = &recurrences->listed.items[i];
        member.time = time_text(&collection->arena, recurrence->seconds);
        member.uptime = recurrence->uptime;
        member.process_id = (uint32_t)recurrence->process_id.value;
        if (!recurrence->is_counted_elsewhere)
            add_member(collection, bucket, member);
    }
    member.count = (size_t)(recurrences->count - recurrences->listed.count);
    member.time = time_text(&collection->arena, recurrences->last_seconds);
    member.uptime = (struct optional){0};
    member.process_id = 0;
    add_member(collection, bucket, member);
}

/* A dump and its saved report have one path, time and process id. Without a time, two machines' crash.dmp would too. */
static uint64_t identity_of(const struct entry *entry) {
    const struct incident *incident = &entry->saved->incident;
    uint64_t hash = hash_word(hash_word(hash_text(0, entry->path), entry->index), incident->process_id.value);
    return incident->time ? hash_text(hash_text(hash, incident->time), entry->signature.text) : 0;
}

/* A case that spans inputs goes by the record that leads it, whichever of them comes first. */
static struct entry lead_of(const struct entry *entry) {
    const struct case_link *link = &entry->saved->incident.link;
    struct entry lead = *entry;
    if (link->record_count) {
        lead.path = link->records[0].input;
        lead.index = link->records[0].incident;
    }
    return lead;
}

static void add_case(struct collection *collection, struct bucket *bucket, struct member member,
                     const struct entry *lead) {
    if (lead->saved->incident.link.record_count) {
        /* Not by the lead's path, which each redacted report spells in its own way. */
        uint64_t id = hash_text(lead->saved->incident.link.id, lead->signature.text);
        if (hash_map_lookup(&collection->cases, id, NULL, NULL))
            return;
        (void)hash_map_insert(&collection->cases, &collection->arena, id, bucket);
        member.path = intern(collection, lead->path);
        member.incident = lead->index;
    }
    add_member(collection, bucket, member);
}

static void keep(struct collection *collection, struct arena *scratch, const struct entry *entry,
                 const char *kept_path) {
    struct arena *arena = &collection->arena;
    const struct incident *incident = &entry->saved->incident;
    uint64_t identity = identity_of(entry);
    if (identity && hash_map_lookup(&collection->identified, identity, NULL, NULL)) {
        collection->duplicates += 1 + (size_t)incident->recurrences.count;
        return;
    }
    struct bucket *bucket = hash_map_get(&collection->buckets, arena, entry->signature.text, sizeof *bucket);
    if (!bucket)
        return;
    size_t before = bucket->count;
    struct member member = {
        .path = kept_path,
        .incident = entry->index,
        .count = 1,
        .time = arena_copy_known(arena, incident->time),
        .uptime = incident->uptime,
        .process_id = (uint32_t)incident->process_id.value,
        .environment = keep_environment(collection, &entry->environment),
        .modules = entry->modules_key ? keep_modules(collection, scratch, entry) : NULL,
    };
    if (identity)
        (void)hash_map_insert(&collection->identified, arena, identity, bucket);
    struct entry lead = lead_of(entry);
    add_case(collection, bucket, member, &lead);
    member.modules = NULL;
    if (incident->recurrences.count)
        add_recurrences(collection, bucket, member, &incident->recurrences);
    if (incident->kind == INCIDENT_BUGCHECK && !incident->records.bugcheck.live)
        bucket->stop_code = (uint16_t)incident->code.value;
    if (entry->signature.origin)
        bucket->origin = intern(collection, entry->signature.origin);
    bucket->unstated |= entry->signature.unstated;
    bucket->weak |= entry->signature.weak;
    if (entry->signature.detail > bucket->detail)
        bucket->detail = entry->signature.detail;
    keep_variant(collection, bucket, entry);
    keep_opinion(collection, scratch, bucket, &lead, bucket->count - before);
}

void collection_skip(struct collection *collection, const char *path, struct note problem) {
    monitor_enter(collection->lock);
    struct skipped skipped = {arena_copy(&collection->arena, path),
                              {intern(collection, problem.id ? problem.id : "damaged"),
                               intern(collection, problem.text ? problem.text : "it could not be read")}};
    ARRAY_APPEND(&collection->arena, &collection->skipped, skipped);
    monitor_leave(collection->lock);
}

void collection_pass_over(struct collection *collection, const char *path) {
    monitor_enter(collection->lock);
    if (!collection->earlier_grouping || strcmp(path, collection->earlier_grouping) < 0)
        collection->earlier_grouping = arena_copy(&collection->arena, path);
    monitor_leave(collection->lock);
}

void collection_fail(struct collection *collection) {
    monitor_enter(collection->lock);
    collection->arena.failed = true;
    monitor_leave(collection->lock);
}

static void keep_names(struct collection *collection, struct hash_map *kept, const struct name_list *list) {
    for (size_t i = 0; i < list->names.count; i++)
        (void)hash_map_intern(kept, &collection->arena, list->names.items[i]);
}

static bool counts_repeats(const struct saved_report *report) {
    for (size_t i = 0; i < report->incidents.count; i++)
        if (report->incidents.items[i]->incident.recurrences.count)
            return true;
    return false;
}

static void keep_notes(struct collection *collection, struct arena *scratch, const struct saved_report *report,
                       const char *kept_path) {
    for (size_t i = 0; i < report->notes.count; i++) {
        struct note note = report->notes.items[i];
        /* Here the repeats are members like any other. Earlier versions dropped them under the same note. */
        if (strcmp(note.id, "text-repeats") == 0 && counts_repeats(report))
            continue;
        struct input_note *kept = hash_map_get(&collection->notes, &collection->arena,
                                               arena_printf(scratch, "%s %s", note.id, note.text), sizeof *kept);
        if (!kept || scratch->failed)
            return;
        kept->note = (struct note){intern(collection, note.id), kept->key + strlen(note.id) + 1};
        if (!kept->count++ || strcmp(kept_path, kept->path) < 0)
            kept->path = kept_path;
    }
}

/* A debugger's break-in, or the idle threads, before the crash that the same input goes on to show. */
static bool is_prelude(const struct saved_report *report, size_t index) {
    const struct saved_incident *saved = report->incidents.items[index];
    return saved->incident.kind == INCIDENT_SNAPSHOT && saved->verdict.cause == CAUSE_NONE &&
           index + 1 < report->incidents.count && report->incidents.items[index + 1]->incident.kind == INCIDENT_CRASH;
}

void collection_add(struct collection *collection, struct arena *scratch, const struct saved_report *report,
                    const char *path) {
    path = report->path ? report->path : path;
    if (report->error.id) {
        collection_skip(collection, path, report->error);
        return;
    }
    monitor_enter(collection->lock);
    const char *kept_path = arena_copy(&collection->arena, path);
    collection->input_count += report->incidents.count > 0;
    collection->omitted += (size_t)report->omitted;
    keep_names(collection, &collection->users, &report->users);
    keep_names(collection, &collection->machines, &report->machines);
    keep_notes(collection, scratch, report, kept_path);
    monitor_leave(collection->lock);
    for (size_t i = 0; i < report->incidents.count; i++) {
        if (is_prelude(report, i))
            continue;
        struct entry entry = {.path = path, .index = i, .saved = report->incidents.items[i]};
        prepare(scratch, &entry);
        monitor_enter(collection->lock);
        if (!scratch->failed && !collection->arena.failed)
            keep(collection, scratch, &entry, kept_path);
        monitor_leave(collection->lock);
    }
}

void collection_add_evidence(struct collection *collection, const struct evidence *evidence,
                             const struct diagnosis *diagnosis) {
    struct arena scratch = {0};
    struct saved_report report = {.path = evidence->path,
                                  .users = evidence->users,
                                  .machines = evidence->machines,
                                  .omitted = evidence->omitted,
                                  .error = evidence->error};
    for (size_t i = 0; i < evidence->notes.count; i++)
        ARRAY_APPEND(&scratch, &report.notes, evidence->notes.items[i]);
    for (size_t i = 0, finding = 0; i < evidence->incidents.count; i++) {
        struct saved_incident *saved = ARENA_NEW(&scratch, struct saved_incident);
        if (!saved)
            break;
        saved->incident = *evidence->incidents.items[i];
        saved->verdict = diagnosis->verdicts[i];
        for (; finding < diagnosis->findings.count && diagnosis->findings.items[finding]->incident == i; finding++)
            ARRAY_APPEND(&scratch, &saved->findings, diagnosis->findings.items[finding]);
        ARRAY_APPEND(&scratch, &report.incidents, saved);
    }
    if (!scratch.failed)
        collection_add(collection, &scratch, &report, evidence->path);
    if (scratch.failed)
        collection_fail(collection);
    arena_deinit(&scratch);
}
