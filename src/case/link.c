/* Each kind of tie sorts the records by its own key, so that only near ones are compared. The surest ties go first, and
 * lying side by side is never one. */
#include "case/link.h"

#include "base/hash.h"
#include "base/path.h"
#include "case/compare.h"
#include "case/merge.h"

#include <stdlib.h>

enum {
    NEIGHBOURS_COMPARED = 32,
    NO_RECURRENCE = -1,
};

struct record {
    struct evidence *evidence;
    size_t input;
    size_t index;
    long recurrence; /* or NO_RECURRENCE: it is the incident itself */
    struct optional seconds;
    uint64_t key;        /* of the tie at hand; 0 if it has none */
    struct record *head; /* of its case */
    struct record *next; /* in its case */
};

static struct incident *incident_of(const struct record *record) {
    return record->evidence->incidents.items[record->index];
}

/* A recurrence is its incident with other times and ids. */
static const struct incident *view_of(const struct record *record, struct incident *room) {
    const struct incident *incident = incident_of(record);
    if (record->recurrence == NO_RECURRENCE)
        return incident;
    const struct recurrence *recurrence = &incident->recurrences.listed.items[record->recurrence];
    *room = *incident;
    room->process_id = recurrence->process_id;
    room->seconds = recurrence->seconds;
    room->machine = recurrence->machine;
    room->report_id = recurrence->report_id;
    return room;
}

static uint64_t by_report_id(const struct incident *incident) {
    return incident->report_id ? hash_text(0, incident->report_id) : 0;
}

static uint64_t by_process_id(const struct incident *incident) {
    return incident->process_id.known ? hash_word(1, incident->process_id.value) : 0;
}

/* Ids are reused, so something else must agree too. */
static bool share_more_than_id(const struct incident *a, const struct incident *b) {
    return (a->seconds.known && b->seconds.known) || (a->process && b->process) ||
           (a->fault.offset.known && b->fault.offset.known);
}

/* Its events are written at the next start, which may be days later. Parameters that hold an address tell it apart. */
static uint64_t by_stop(const struct incident *incident) {
    const struct optional *parameters = incident->records.bugcheck.parameters;
    uint64_t hash = hash_word(0, (uint16_t)incident->code.value);
    bool has_address = false;
    for (size_t i = 0; i < BUGCHECK_PARAMETERS; i++) {
        hash = hash_word(hash, (uint32_t)parameters[i].value);
        has_address |= parameters[i].value > INT32_MAX;
    }
    return incident->kind == INCIDENT_BUGCHECK && has_address ? hash : 0;
}

static uint64_t by_time_and_place(const struct incident *incident) {
    if (!incident->seconds.known || !incident->code.known)
        return 0;
    if (incident->kind == INCIDENT_BUGCHECK)
        return hash_word(1, (uint16_t)incident->code.value);
    return incident->process && incident->fault.offset.known
               ? hash_word(module_name_hash(path_name(incident->process)), incident->fault.offset.value)
               : 0;
}

/* Event 1026 and a hang's Report.wer have only a program and a time. */
static uint64_t by_moment(const struct incident *incident) {
    return incident->seconds.known && incident->process ? module_name_hash(path_name(incident->process)) : 0;
}

static bool share_moment(const struct incident *a, const struct incident *b) {
    return !compare_moments_differ(a, b) && a->kind == b->kind;
}

static uint64_t address_of(const struct incident *incident) {
    const struct stack *stack = &incident->stack;
    return incident->fault.address.known || !stack->frames.count ? incident->fault.address.value
                                                                 : stack->frames.items[0].address.value;
}

/* A program's own log seldom has an id, or a time with its zone. */
static uint64_t by_address(const struct incident *incident) {
    return address_of(incident) && !incident->kernel_mode ? hash_word(0, address_of(incident)) : 0;
}

static uint64_t by_assertion(const struct incident *incident) {
    const struct assertion *assertion = &incident->assertion;
    return assertion->file && assertion->source_line
               ? hash_word(module_name_hash(path_name(assertion->file)), assertion->source_line)
               : 0;
}

static const struct tie {
    uint64_t (*key)(const struct incident *incident);
    bool (*holds)(const struct incident *a, const struct incident *b); /* NULL if the key is enough */
    bool outlasts_time;
    bool is_weak; /* it shows one bug, so it makes one failure only where nothing else could be meant */
} ties[] = {
    {by_report_id, NULL, .outlasts_time = true}, {by_process_id, share_more_than_id, .is_weak = false},
    {by_stop, NULL, .outlasts_time = true},      {by_time_and_place, NULL, .is_weak = false},
    {by_moment, share_moment, .is_weak = false}, {by_address, NULL, .is_weak = true},
    {by_assertion, NULL, .is_weak = true},
};

static int compare_records(const void *left, const void *right) {
    const struct record *a = *(struct record *const *)left;
    const struct record *b = *(struct record *const *)right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    if (a->seconds.value != b->seconds.value)
        return a->seconds.value < b->seconds.value ? -1 : 1;
    return a < b ? -1 : a > b;
}

static bool same_folder(const struct record *a, const struct record *b) {
    const char *one = a->evidence->path;
    const char *other = b->evidence->path;
    size_t length = (size_t)(path_name(one) - one);
    return length == (size_t)(path_name(other) - other) && strncmp(one, other, length) == 0;
}

static bool of_one_kind(const struct record *a, const struct record *b) {
    return strcmp(incident_of(a)->source, incident_of(b)->source) == 0 &&
           incident_of(a)->is_fragment == incident_of(b)->is_fragment;
}

/* Two records of one kind are two failures, as two dumps are, unless one is the other's copy. */
static bool are_rivals(const struct record *a, const struct record *b) {
    struct incident rooms[2];
    return of_one_kind(a, b) && !compare_are_copies(view_of(a, &rooms[0]), view_of(b, &rooms[1]));
}

static bool cases_fit(const struct record *one, const struct record *other) {
    struct incident rooms[2];
    size_t count = 0;
    for (const struct record *a = one; a; a = a->next, count++)
        for (const struct record *b = other; b; b = b->next)
            if (a->input == b->input || are_rivals(a, b) ||
                compare_accounts_differ(view_of(a, &rooms[0]), view_of(b, &rooms[1])))
                return false;
    for (const struct record *b = other; b; b = b->next)
        count++;
    return count <= CASE_MOST_RECORDS;
}

struct pair {
    struct record *a, *b;
    uint64_t seconds_apart;
};

static int compare_pairs(const void *left, const void *right) {
    const struct pair *a = left;
    const struct pair *b = right;
    if (a->seconds_apart != b->seconds_apart)
        return a->seconds_apart < b->seconds_apart ? -1 : 1;
    return a->a != b->a ? (a->a < b->a ? -1 : 1) : a->b < b->b ? -1 : a->b > b->b;
}

/* Among the records with one key: whether these are a dump and a log, or one handler's two logs, and share a folder
 * with no other of their kinds. */
static bool are_alone_together(struct record *const *run, size_t count, const struct record *a,
                               const struct record *b) {
    const struct incident *one = incident_of(a);
    const struct incident *other = incident_of(b);
    bool of_one_handler = one->from_dump || other->from_dump || one->assertion.file ||
                          (strcmp(one->source, other->source) == 0 && address_of(one) > UINT32_MAX);
    if (!of_one_handler || !same_folder(a, b) || (a->seconds.known && b->seconds.known))
        return false;
    for (size_t i = 0; i < count; i++)
        if (run[i] != a && run[i] != b && same_folder(run[i], a) && (of_one_kind(run[i], a) || of_one_kind(run[i], b)))
            return false;
    return true;
}

static bool is_tied(const struct tie *tie, const struct record *a, const struct record *b) {
    struct incident rooms[2];
    if (a->input == b->input || a->head == b->head || are_rivals(a, b))
        return false;
    const struct incident *one = view_of(a, &rooms[0]);
    const struct incident *other = view_of(b, &rooms[1]);
    return (tie->outlasts_time || !compare_processes_differ(one, other)) && (!tie->holds || tie->holds(one, other));
}

static void unite(struct record *one, struct record *other) {
    struct record *last = one;
    while (last->next)
        last = last->next;
    for (last->next = other; other; other = other->next)
        other->head = one;
}

/* Where one program fails the same way again and again, the nearest in time belong together. */
static void apply_tie(struct arena *arena, const struct tie *tie, struct record **sorted, size_t count) {
    struct arena scratch = {0};
    ARRAY(struct pair) pairs = {0};
    for (size_t i = 0; i < count; i++) {
        struct incident room;
        sorted[i]->key = tie->key(view_of(sorted[i], &room));
        sorted[i]->seconds = view_of(sorted[i], &room)->seconds;
        /* A weak tie looks along the inputs, where a folder's files are neighbours. */
        sorted[i]->seconds.value *= !tie->is_weak;
    }
    qsort((void *)sorted, count, sizeof *sorted, compare_records);
    for (size_t i = 0, first = 0; i < count; i++) {
        struct record *a = sorted[i];
        while (sorted[first]->key != a->key || i - first > NEIGHBOURS_COMPARED)
            first++;
        size_t end = i + 1;
        while (a->key && end < count && end - i <= NEIGHBOURS_COMPARED && sorted[end]->key == a->key)
            end++;
        for (size_t j = i + 1; j < end; j++)
            if (is_tied(tie, a, sorted[j]) &&
                (!tie->is_weak || are_alone_together(sorted + first, end - first, a, sorted[j])))
                ARRAY_APPEND(&scratch, &pairs,
                             (struct pair){a, sorted[j], sorted[j]->seconds.value - a->seconds.value});
    }
    if (pairs.count)
        qsort(pairs.items, pairs.count, sizeof *pairs.items, compare_pairs);
    for (size_t i = 0; i < pairs.count; i++) {
        struct record *one = pairs.items[i].a->head;
        struct record *other = pairs.items[i].b->head;
        if (one != other && cases_fit(one, other))
            unite(one, other);
    }
    arena->failed |= scratch.failed;
    arena_deinit(&scratch);
}

/* A dump leads, and else the fullest report. */
static int compare_fullness(const void *left, const void *right) {
    const struct record *records[] = {*(struct record *const *)left, *(struct record *const *)right};
    uint64_t fullness[2];
    for (size_t i = 0; i < 2; i++) {
        const struct incident *incident = incident_of(records[i]);
        fullness[i] = (uint64_t)incident->from_dump << 41 | (uint64_t)!incident->is_fragment << 40 |
                      (uint64_t)incident->stack.frames.count << 20 | incident->modules.count;
    }
    return fullness[0] != fullness[1] ? (fullness[0] > fullness[1] ? -1 : 1) : (records[0] < records[1] ? -1 : 1);
}

static void mark_line(uint32_t *line, void *record_number) {
    if (*line && !case_line_record(*line))
        *line |= (uint32_t)(*(size_t *)record_number << CASE_LINE_BITS);
}

static void join_records(struct arena *arena, struct module_table *table, struct record **members, size_t count) {
    struct case_record *records = arena_alloc_array(arena, count, sizeof *records);
    struct incident *copies = arena_alloc_array(arena, count, sizeof *copies);
    if (!records || !copies)
        return;
    struct incident joined = {0};
    for (size_t i = 0; i < count; i++) {
        struct incident *incident = incident_of(members[i]);
        records[i] = (struct case_record){members[i]->evidence->path, members[i]->index, incident->source};
        copies[i] = *incident;
        incident_visit_lines(incident, mark_line, &(size_t){i + 1});
        if (i)
            merge_incidents(arena, table, &joined, incident);
        else
            joined = *incident;
    }
    incident_index_modules(arena, &joined);
    uint64_t id = incident_case_id(&copies[0]);
    id = id ? id : hash_word(hash_text(0, records[0].input), records[0].incident);
    for (size_t i = 0; i < count; i++) {
        struct incident *incident = incident_of(members[i]);
        *incident = joined;
        incident->source = copies[i].source;
        incident->first_line = copies[i].first_line;
        incident->last_line = copies[i].last_line;
        incident->recurrences = copies[i].recurrences;
        incident->link = (struct case_link){id, records, count, i};
    }
}

static void make_case(struct arena *arena, struct module_table *table, struct record *head, bool *changed) {
    struct record *whole[CASE_MOST_RECORDS];
    size_t count = 0;
    for (struct record *record = head; record; record = record->next)
        if (record->recurrence == NO_RECURRENCE)
            whole[count++] = record;
    for (struct record *record = head; record; record = record->next) {
        changed[record->input] = true;
        if (record->recurrence != NO_RECURRENCE && (count || record != head))
            incident_of(record)->recurrences.listed.items[record->recurrence].is_counted_elsewhere = true;
    }
    qsort((void *)whole, count, sizeof *whole, compare_fullness);
    if (count > 1)
        join_records(arena, table, whole, count);
}

bool case_may_link(const struct evidence *evidence) {
    for (size_t i = 0; i < evidence->incidents.count; i++)
        for (size_t tie = 0; tie < COUNT_OF(ties); tie++)
            if (ties[tie].key(evidence->incidents.items[i]))
                return true;
    return false;
}

/* The order in which inputs were named must not matter. */
static int compare_origins(const void *left, const void *right) {
    const struct record *a = left;
    const struct record *b = right;
    int order = a->input == b->input ? 0 : strcmp(a->evidence->path, b->evidence->path);
    if (order || a->input != b->input)
        return order ? order : a->input < b->input ? -1 : 1;
    return a->index != b->index ? (a->index < b->index ? -1 : 1)
                                : (a->recurrence > b->recurrence) - (a->recurrence < b->recurrence);
}

void case_link_inputs(struct arena *arena, struct evidence *const *inputs, size_t count, bool *changed) {
    struct arena scratch = {0};
    ARRAY(struct record) records = {0};
    for (size_t input = 0; count > 1 && input < count; input++)
        for (size_t i = 0; inputs[input] && i < inputs[input]->incidents.count; i++)
            for (long j = NO_RECURRENCE; j < (long)inputs[input]->incidents.items[i]->recurrences.listed.count; j++)
                ARRAY_APPEND(&scratch, &records, (struct record){inputs[input], input, i, .recurrence = j});
    if (records.count)
        qsort(records.items, records.count, sizeof *records.items, compare_origins);
    struct record **sorted =
        records.count > 1 ? (struct record **)arena_alloc_array(&scratch, records.count, sizeof *sorted) : NULL;
    struct module_table *table = sorted ? ARENA_NEW(&scratch, struct module_table) : NULL;
    for (size_t i = 0; table && i < records.count; i++)
        sorted[i] = records.items[i].head = &records.items[i];
    for (size_t i = 0; table && i < COUNT_OF(ties); i++)
        apply_tie(arena, &ties[i], sorted, records.count);
    for (size_t i = 0; table && i < records.count; i++)
        if (records.items[i].head == &records.items[i] && records.items[i].next)
            make_case(arena, table, &records.items[i], changed);
    arena->failed |= scratch.failed;
    arena_deinit(&scratch);
}
