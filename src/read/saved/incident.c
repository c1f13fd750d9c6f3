/* One incident of a saved report. */
#include "read/saved/parts.h"

#include "base/calendar.h"

#include <stdlib.h>

enum {
    MOST_MODULES_SEARCHED = 4096,
};

static void read_thread(struct json_scan *scan, struct familiar *familiar, struct incident *incident) {
    struct thread thread = {0};
    struct slice key;
    EACH_MEMBER(scan, key) {
        if (JSON_KEY_IS(key, "id"))
            thread.id = json_scan_number(scan);
        else if (JSON_KEY_IS(key, "frames"))
            saved_read_stack(scan, familiar, &thread.stack);
        else
            (void)json_scan_skip(scan);
    }
    ARRAY_APPEND(scan->arena, &incident->threads, thread);
}

static void read_fault(struct json_scan *scan, struct fault *fault) {
    struct slice key;
    EACH_MEMBER(scan, key) {
        if (JSON_KEY_IS(key, "address"))
            fault->address = json_scan_number(scan);
        else if (JSON_KEY_IS(key, "module"))
            fault->module = saved_read_module_name(scan);
        else if (JSON_KEY_IS(key, "offset"))
            fault->offset = json_scan_number(scan);
        else if (JSON_KEY_IS(key, "instruction"))
            fault->instruction = json_scan_text(scan);
        else
            (void)json_scan_skip(scan);
    }
}

static void read_origin(struct json_scan *scan, struct origin *origin) {
    struct slice key;
    EACH_MEMBER(scan, key) {
        if (JSON_KEY_IS(key, "kind"))
            READ_ENUM(scan, origin->kind, enum origin_kind, origin_kind_name, ORIGIN_UNKNOWN, ORIGIN_FIELD);
        else if (JSON_KEY_IS(key, "name"))
            origin->name = json_scan_text(scan);
        else if (JSON_KEY_IS(key, "null"))
            origin->is_null = json_scan_flag(scan);
        else if (JSON_KEY_IS(key, "frame"))
            origin->depth = (size_t)json_scan_number(scan).value;
        else if (JSON_KEY_IS(key, "module"))
            origin->place.module = saved_read_module_name(scan);
        else if (JSON_KEY_IS(key, "function"))
            origin->place.function = json_scan_text(scan);
        else
            (void)json_scan_skip(scan);
    }
}

static void read_root_cause(struct json_scan *scan, const char **type) {
    EACH_ITEM(scan) {
        struct json_scan inner = branch(scan);
        struct json_scan flag = member_of(inner, "root_cause");
        if (json_scan_flag(&flag))
            *type = text_in(inner, "type");
    }
}

static void read_thrown(struct json_scan *scan, struct familiar *familiar, struct thrown *thrown) {
    struct slice key;
    const char *root_cause = NULL;
    EACH_MEMBER(scan, key) {
        if (JSON_KEY_IS(key, "type"))
            thrown->type = json_scan_text(scan);
        else if (JSON_KEY_IS(key, "stack"))
            saved_read_stack(scan, familiar, &thrown->stack);
        else if (JSON_KEY_IS(key, "inner"))
            read_root_cause(scan, &root_cause);
        else
            (void)json_scan_skip(scan);
    }
    if (root_cause)
        thrown->type = root_cause;
}

static void read_waits(struct json_scan *scan, struct blockage *blockage) {
    EACH_ITEM(scan) {
        struct json_scan item = branch(scan);
        struct wait wait = {.thread = number_in(item, "thread"),
                            .resource.kind = resource_kind_named(text_in(item, "kind"))};
        ARRAY_APPEND(scan->arena, &blockage->waits, wait);
    }
}

static enum blockage_kind blockage_kind_of(struct slice word) {
    return spells(word, "cycle") ? BLOCKAGE_CYCLE : spells(word, "chain") ? BLOCKAGE_CHAIN : BLOCKAGE_CONTENDED;
}

static void read_blockage(struct json_scan *scan, struct blockage *blockage) {
    struct slice key;
    EACH_MEMBER(scan, key) {
        if (JSON_KEY_IS(key, "kind"))
            blockage->kind = blockage_kind_of(json_scan_raw_text(scan));
        else if (JSON_KEY_IS(key, "end"))
            blockage->end = json_scan_number(scan);
        else if (JSON_KEY_IS(key, "waits"))
            read_waits(scan, blockage);
        else
            (void)json_scan_skip(scan);
    }
}

static void read_handle_event(struct json_scan *scan, struct familiar *familiar, struct saved_incident *saved) {
    struct json_scan event = branch(scan);
    const char *action = text_in(event, "action");
    if (!action || strcmp(action, "close") != 0)
        return;
    saved->incident.handle_misuse = (struct handle_misuse){.use = &saved->close, .close = &saved->close};
    struct json_scan frames = member_of(event, "frames");
    saved_read_stack(&frames, familiar, &saved->close.stack);
}

static void read_handle_history(struct json_scan *scan, struct familiar *familiar, struct saved_incident *saved) {
    struct json_scan events = member_of(branch(scan), "events");
    EACH_ITEM(&events) {
        read_handle_event(&events, familiar, saved);
    }
}

static void read_load_faults(struct json_scan *scan, struct records *records) {
    EACH_ITEM(scan) {
        struct json_scan item = branch(scan);
        struct load_fault fault = {.module = text_in(item, "module"), .symbol = text_in(item, "symbol")};
        ARRAY_APPEND(scan->arena, &records->load_faults, fault);
    }
}

static void read_parameters(struct json_scan *scan, struct exception *exception) {
    EACH_ITEM(scan) {
        uint64_t value = json_scan_number(scan).value;
        if (exception->parameter_count < EXCEPTION_MOST_PARAMETERS)
            exception->parameters[exception->parameter_count++] = value;
    }
}

static void read_recurrences(struct json_scan *scan, struct recurrences *recurrences) {
    struct json_scan object = branch(scan);
    struct json_scan listed = member_of(object, "listed");
    uint64_t count = number_in(object, "count").value;
    recurrences->count = count < UINT32_MAX ? count : UINT32_MAX;
    recurrences->last_seconds = calendar_from_time_text(text_in(object, "last_time"));
    EACH_ITEM(&listed) {
        struct json_scan item = branch(&listed);
        struct recurrence recurrence = {.process_id = number_in(item, "process_id"),
                                        .seconds = calendar_from_time_text(text_in(item, "time")),
                                        .uptime = number_in(item, "uptime")};
        recurrence.is_counted_elsewhere = flag_in(item, "counted_elsewhere");
        if (recurrences->listed.count < recurrences->count)
            ARRAY_APPEND(scan->arena, &recurrences->listed, recurrence);
    }
}

static void read_caveats(struct json_scan *scan, struct caveats *caveats) {
    EACH_ITEM(scan) {
        struct json_scan id = member_of(branch(scan), "id");
        enum caveat caveat = CAVEAT_NONE;
        READ_ENUM(&id, caveat, enum caveat, caveat_id, CAVEAT_NONE + 1, CAVEAT_COUNT - 1);
        caveats->has[caveat] = true;
    }
}

/* Grouping needs only the record that leads. */
static uint64_t read_case_id(struct json_scan *scan) {
    const char *id = json_scan_text(scan);
    return id ? strtoull(id, NULL, 16) : 0;
}

static void read_case_records(struct json_scan *scan, struct case_link *link) {
    struct case_record *lead = ARENA_NEW(scan->arena, struct case_record);
    EACH_ITEM(scan) {
        struct json_scan item = branch(scan);
        if (lead && !lead->input)
            *lead = (struct case_record){.input = text_in(item, "input"),
                                         .incident = (size_t)number_in(item, "incident").value};
    }
    link->records = lead;
    link->record_count = lead && lead->input;
}

static void read_verdict(struct json_scan *scan, struct verdict *verdict) {
    struct slice key;
    EACH_MEMBER(scan, key) {
        if (JSON_KEY_IS(key, "cause"))
            READ_ENUM(scan, verdict->cause, enum cause, cause_name, CAUSE_UNKNOWN, CAUSE_COUNT - 1);
        else if (JSON_KEY_IS(key, "culprit"))
            verdict->culprit = saved_read_module_name(scan);
        else if (JSON_KEY_IS(key, "confidence"))
            READ_ENUM(scan, verdict->confidence, enum confidence, confidence_name, CONFIDENCE_LOW, CONFIDENCE_HIGH);
        else if (JSON_KEY_IS(key, "caveats"))
            read_caveats(scan, &verdict->caveats);
        else if (JSON_KEY_IS(key, "summary"))
            verdict->summary = json_scan_text(scan);
        else
            (void)json_scan_skip(scan);
    }
}

/* Of two modules with one name, the one that holds the address. */
static struct module *listed(const struct incident *incident, const struct module *stand_in, struct optional address) {
    struct module *found = NULL;
    for (size_t i = 0; stand_in && i < incident->modules.count && i < MOST_MODULES_SEARCHED; i++) {
        struct module *module = incident->modules.items[i];
        if (*module->name != *stand_in->name || strcmp(module->name, stand_in->name) != 0)
            continue;
        if (!address.known || module_contains(module, address.value))
            return module;
        found = found ? found : module;
    }
    return found ? found : (struct module *)stand_in;
}

/* A module that code ran in joins the list, if it is missing there. */
static struct module *enlisted(struct arena *arena, struct incident *incident, const struct module *stand_in,
                               struct optional address) {
    struct module *module = listed(incident, stand_in, address);
    if (module && module == stand_in && (module = ARENA_NEW(arena, struct module)) != NULL) {
        module->name = stand_in->name;
        ARRAY_APPEND(arena, &incident->modules, module);
    }
    return module;
}

static void link_stack(struct arena *arena, struct incident *incident, struct stack *stack) {
    for (size_t i = 0; i < stack->frames.count; i++) {
        struct frame *frame = &stack->frames.items[i];
        frame->module = enlisted(arena, incident, frame->module, frame->address);
        if (frame->unit)
            frame->unit = incident_intern_unit(arena, incident, frame->unit->kind, frame->unit->name);
    }
}

static void link_modules(struct arena *arena, struct saved_incident *saved) {
    struct incident *incident = &saved->incident;
    link_stack(arena, incident, &incident->stack);
    link_stack(arena, incident, &incident->thrown.stack);
    link_stack(arena, incident, &saved->close.stack);
    for (size_t i = 0; i < incident->threads.count; i++)
        link_stack(arena, incident, &incident->threads.items[i].stack);
    incident->fault.module = enlisted(arena, incident, incident->fault.module, incident->fault.address);
    saved->verdict.culprit = listed(incident, saved->verdict.culprit, (struct optional){0});
}

/* False if the key is not that of a plain value. */
static bool read_fact(struct json_scan *scan, struct slice key, struct incident *incident) {
    if (JSON_KEY_IS(key, "kind"))
        READ_ENUM(scan, incident->kind, enum incident_kind, incident_kind_name, 0, INCIDENT_DEVICE_FAILURE);
    else if (JSON_KEY_IS(key, "code"))
        incident->code = incident->exception.code = json_scan_number(scan);
    else if (JSON_KEY_IS(key, "os"))
        READ_ENUM(scan, incident->os, enum os, os_name, OS_WINDOWS, OS_SOLARIS);
    else if (JSON_KEY_IS(key, "os_version"))
        incident->os_version = json_scan_text(scan);
    else if (JSON_KEY_IS(key, "arch"))
        READ_ENUM(scan, incident->arch, enum arch, arch_name, ARCH_X86, ARCH_ARM64);
    else if (JSON_KEY_IS(key, "process"))
        incident->process = json_scan_text(scan);
    else if (JSON_KEY_IS(key, "process_id"))
        incident->process_id = json_scan_number(scan);
    else if (JSON_KEY_IS(key, "time"))
        incident->time = json_scan_text(scan);
    else if (JSON_KEY_IS(key, "uptime"))
        incident->uptime = json_scan_number(scan);
    else if (JSON_KEY_IS(key, "has_module_list"))
        incident->has_module_list = json_scan_flag(scan);
    else if (JSON_KEY_IS(key, "waiting_on"))
        incident->records.hang.waiting_on = json_scan_text(scan);
    else
        return false;
    return true;
}

static void read_part(struct json_scan *scan, struct familiar *familiar, struct slice key,
                      struct saved_incident *saved) {
    struct incident *incident = &saved->incident;
    if (JSON_KEY_IS(key, "verdict"))
        read_verdict(scan, &saved->verdict);
    else if (JSON_KEY_IS(key, "signature_version"))
        saved->is_signed = json_scan_number(scan).known;
    else if (JSON_KEY_IS(key, "fault"))
        read_fault(scan, &incident->fault);
    else if (JSON_KEY_IS(key, "case"))
        incident->link.id = read_case_id(scan);
    else if (JSON_KEY_IS(key, "case_records"))
        read_case_records(scan, &incident->link);
    else if (JSON_KEY_IS(key, "bugcheck"))
        incident->records.bugcheck.live = flag_in(branch(scan), "live");
    else if (JSON_KEY_IS(key, "hardware_error"))
        incident->records.hardware.component = text_in(branch(scan), "component");
    else if (JSON_KEY_IS(key, "repeats"))
        read_recurrences(scan, &incident->recurrences);
    else if (JSON_KEY_IS(key, "parameters"))
        read_parameters(scan, &incident->exception);
    else if (JSON_KEY_IS(key, "fragment"))
        incident->is_fragment = json_scan_flag(scan);
    else if (JSON_KEY_IS(key, "origin"))
        read_origin(scan, &incident->origin);
    else if (JSON_KEY_IS(key, "thrown"))
        read_thrown(scan, familiar, &incident->thrown);
    else if (JSON_KEY_IS(key, "assertion"))
        incident->assertion.kind = text_in(branch(scan), "kind");
    else if (JSON_KEY_IS(key, "stack"))
        saved_read_stack(scan, familiar, &incident->stack);
    else if (JSON_KEY_IS(key, "modules") || JSON_KEY_IS(key, "unloaded_modules"))
        saved_read_modules(scan, familiar, incident, !JSON_KEY_IS(key, "modules"));
    else if (JSON_KEY_IS(key, "blockage"))
        read_blockage(scan, &incident->blockage);
    else if (JSON_KEY_IS(key, "handle_history"))
        read_handle_history(scan, familiar, saved);
    else if (JSON_KEY_IS(key, "load_faults"))
        read_load_faults(scan, &incident->records);
    else if (JSON_KEY_IS(key, "service"))
        incident->records.service.name = text_in(branch(scan), "name");
    else
        (void)json_scan_skip(scan);
}

void saved_read_incident(struct json_scan *scan, struct familiar *familiar, struct saved_incident *saved) {
    struct json_scan threads = {0};
    struct slice key;
    EACH_MEMBER(scan, key) {
        if (JSON_KEY_IS(key, "threads"))
            threads = branch(scan);
        else if (!read_fact(scan, key, &saved->incident))
            read_part(scan, familiar, key, saved);
    }
    enum incident_kind kind = saved->incident.kind;
    if (kind == INCIDENT_HANG || kind == INCIDENT_SNAPSHOT || saved->verdict.cause == CAUSE_DEADLOCK)
        for (bool is_array = json_scan_array(&threads); is_array && json_scan_item(&threads);)
            read_thread(&threads, familiar, &saved->incident);
    /* Other writers know nothing of `has_module_list`. */
    saved->incident.has_module_list |= !saved->is_signed && saved->incident.modules.count;
    link_modules(scan->arena, saved);
}
