#include "read/records/event.h"

#include "base/ascii.h"
#include "base/calendar.h"
#include "base/hash.h"
#include "base/path.h"

#include <string.h>

enum {
    ERROR_SERVICE_REQUEST_TIMEOUT = 1053,
    ERROR_SERVICE_DEPENDENCY_FAIL = 1068,
    ERROR_SERVICE_START_HANG = 1070,
    HANG_PROCESS_ID = 2,
    HANG_PATH = 5,
};

static const uint32_t status_in_page_error = 0xC0000006;

struct event_value event_value_in(const struct passage *passage, struct span text) {
    return (struct event_value){text, text.start ? passage_line(passage, text.start) : 0};
}

void event_add_value(struct event_values *values, struct event_value value) {
    if (values->count < EVENT_MOST_VALUES)
        values->items[values->count++] = value;
}

void event_begin_load_failure(struct text *text, enum observation_role role, struct load_fault fault) {
    records_add_load_fault(text->arena, &text_begin(text, role, INCIDENT_LOAD_FAILURE)->records, fault);
}

void event_set_time(struct text *text, const char *time) {
    uint64_t year = 0;
    uint64_t month = 0;
    uint64_t day = 0;
    uint64_t hour = 0;
    uint64_t minute = 0;
    uint64_t second = 0;
    if (!scan(time, "%d-%d-%dT%d:%d:%d", &year, &month, &day, &hour, &minute, &second))
        return;
    struct optional seconds = calendar_from_parts(year, month, day, hour, minute, second);
    if (!seconds.value)
        return;
    struct incident *incident = &text->observation.incident;
    incident->seconds = seconds;
    incident->time = calendar_time_text(text->arena, incident->seconds.value);
}

void event_set_machine(struct text *text, const char *words) {
    const char *name = scan(strstr(words, "<Computer>"), "<Computer>");
    name = name ? name : scan(words, "Computer:");
    struct incident *incident = &text->observation.incident;
    /* With its domain or without, it is one computer. */
    for (size_t length = name && !incident->machine ? strcspn(name, ".< ") : 0; length--;)
        incident->machine = hash_word(incident->machine, (uint8_t)ascii_lower(*name++));
}

static bool may_be_of_header(const char *line) {
    return !line || ascii_lower(*line) == 'c' || ascii_lower(*line) == 'd' || strchr(line, '<') || strchr(line, '=');
}

void event_set_time_from_header(struct text *text) {
    int last = 1 - LINES_BEHIND;
    while (last <= 0 && !may_be_of_header(text_at(text, last)))
        last++;
    for (int distance = 0; distance >= last && text_at(text, distance); distance--) {
        const char *line = text_at(text, distance);
        event_set_machine(text, line);
        const char *time = scan(ascii_find(line, "SystemTime="), "SystemTime=");
        if (time && *time)
            event_set_time(text, time + 1);
        else if (scan_label(line, "Date") && ascii_ends_with(line, "Z"))
            event_set_time(text, scan_label(line, "Date"));
        bool is_other_event = strstr(line, "</Event>") || (*line != '<' && shape_file(line).length);
        if (text->observation.incident.time || (distance && is_other_event))
            return;
    }
}

bool event_set_report_id(struct text *text, const char *value) {
    static const char shape[] = "00000000-0000-0000-0000-000000000000";
    char id[sizeof shape] = "";
    for (size_t i = 0; value && shape[i]; i++) {
        if (shape[i] == '-' ? value[i] != '-' : ascii_hex_value(value[i]) < 0)
            return false;
        id[i] = ascii_lower(value[i]);
    }
    if (!value || !strchr(" <\"", value[strlen(shape)]) || strcmp(id, shape) == 0)
        return false;
    text->observation.incident.report_id = arena_copy(text->arena, id);
    return true;
}

/* Whatever its label's language, it is the only value that is a GUID without braces. */
void event_find_report_id(struct text *text) {
    const int most_lines = 24; /* Event 1001 first lists its attached files */
    for (int distance = 0; distance < most_lines && text_at(text, distance); distance++) {
        const char *line = text_at(text, distance);
        if (*line == '<' || (shape_version(line).length && !strchr(line, '\\')) || ascii_starts_with(line, "P1:") ||
            event_set_report_id(text, scan_value(line)))
            return;
    }
}

bool event_map_hang(struct text *text, struct event_value program, struct span version, struct span process_id) {
    if (!program.text.length)
        return false;
    struct incident *incident = text_begin(text, OBSERVATION_REPORT, INCIDENT_HANG);
    incident->records.hang = (struct hang_record){.present = true, .line = program.line};
    incident->process_id = optional_nonzero(shape_hex_value(process_id).value);
    text_set_process(text, program.text, program.line);
    struct module *module = incident_main_module(incident);
    if (module && version.length && version_parse(version.start).value)
        module->version = version_parse(version.start);
    return true;
}

bool event_map_service(struct text *text, uint64_t id, struct event_value name, struct optional error) {
    static const struct {
        uint64_t id;
        enum service_stage stage;
        uint64_t error; /* what the event itself stands for */
    } events[] = {
        {SERVICE_START_FAILED, SERVICE_DID_NOT_START, 0},
        {SERVICE_DEPENDENCY_FAILED, SERVICE_DID_NOT_START, ERROR_SERVICE_DEPENDENCY_FAIL},
        {SERVICE_CONNECT_TIMEOUT, SERVICE_DID_NOT_START, ERROR_SERVICE_REQUEST_TIMEOUT},
        {SERVICE_START_HUNG, SERVICE_DID_NOT_START, ERROR_SERVICE_START_HANG},
        {SERVICE_ERROR, SERVICE_ENDED, 0},
        {SERVICE_OWN_ERROR, SERVICE_ENDED_OWN_WAY, 0},
        {SERVICE_CRASHED_AND_RECOVERED, SERVICE_DIED, 0},
        {SERVICE_CRASHED, SERVICE_DIED, 0},
    };
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        if (events[i].id != id)
            continue;
        struct incident *incident = text_begin(text, OBSERVATION_REPORT, INCIDENT_SERVICE_FAILURE);
        incident->source = arena_printf(text->arena, "Event %u", (unsigned)id);
        if (events[i].stage != SERVICE_DIED)
            incident->code = optional_nonzero(events[i].error ? events[i].error : error.value);
        incident->records.service = (struct service_failure){
            .stage = events[i].stage, .name = span_copy(text->arena, name.text), .line = name.line};
        incident->process = incident->records.service.name;
        return true;
    }
    return false;
}

bool event_map_stop_code(struct text *text, struct event_value value) {
    uint64_t code = 0;
    uint64_t parameters[BUGCHECK_PARAMETERS];
    if (!scan(value.text.start, "%x ( %x , %x , %x , %x )", &code, &parameters[0], &parameters[1], &parameters[2],
              &parameters[3]) ||
        !code || code > UINT32_MAX)
        return false;
    struct incident *incident = text_begin(text, OBSERVATION_REPORT, INCIDENT_BUGCHECK);
    incident->kernel_mode = true;
    incident->code = optional_of(code);
    incident->records.bugcheck.line = value.line;
    for (size_t i = 0; i < BUGCHECK_PARAMETERS; i++)
        incident->records.bugcheck.parameters[i] = optional_of(parameters[i]);
    return true;
}

bool event_map_related_driver(struct text *text, struct event_value driver) {
    if (!span_is_module_file(driver.text))
        return false;
    struct incident *incident = text_begin(text, OBSERVATION_REPORT, INCIDENT_BUGCHECK);
    incident->source = "Event 1019";
    incident->kernel_mode = true;
    ARRAY_APPEND(
        text->arena, &incident->claims,
        (struct claim){.tool = "Windows", .module = text_module(text, driver.text, driver.line), .line = driver.line});
    return true;
}

static struct span attribute(struct span identity, const char *name) {
    const char *at = identity.length ? ascii_find(identity.start, name) : NULL;
    if (!at || at >= span_end(identity))
        return (struct span){0};
    at += strlen(name);
    at += strspn(at, "\"'");
    return span_between(at, at + strcspn(at, "\"', "));
}

void event_map_side_by_side(struct text *text, struct event_value identity, struct span file) {
    struct load_fault fault = {.problem = LOAD_SIDE_BY_SIDE,
                               .importer = span_copy(text->arena, file),
                               .version = span_copy(text->arena, attribute(identity.text, "version=")),
                               .wanted_arch = shape_arch(attribute(identity.text, "processorArchitecture=")),
                               .line = identity.line};
    if (identity.text.length)
        fault.module = arena_copy_n(text->arena, identity.text.start, strcspn(identity.text.start, ","));
    event_begin_load_failure(text, OBSERVATION_REPORT, fault);
    if (span_ends_with(file, ".exe"))
        text->observation.incident.process = path_name(fault.importer);
}

static bool map_side_by_side(struct text *text, const struct event_values *values) {
    struct event_value identity = {.line = values->items[0].line};
    struct span file = {0};
    for (size_t i = 0; i < values->count; i++) {
        const struct event_value *value = &values->items[i];
        if (!identity.text.length && attribute(value->text, "version=").length)
            identity = *value;
        if (span_is_module_file(value->text))
            file = value->text;
    }
    event_map_side_by_side(text, identity, file);
    return true;
}

/* Kernel-Power gives the code in decimal, and zero if there was no blue screen. */
static bool map_unclean_start(struct text *text, const struct event_values *values) {
    struct optional code = shape_decimal_value(values->items[0].text);
    if (!code.known || code.value > UINT32_MAX)
        return false;
    struct incident *incident = text_begin(text, OBSERVATION_REPORT, INCIDENT_BUGCHECK);
    incident->kernel_mode = true;
    incident->records.bugcheck.line = values->items[0].line;
    if (code.value)
        incident->code = code;
    for (size_t i = 0; code.value && i < BUGCHECK_PARAMETERS; i++)
        incident->records.bugcheck.parameters[i] = shape_hex_value(values->items[i + 1].text);
    return true;
}

/* The event name is followed by the response and the cabinet's id, and then by the signature. */
static bool map_report(struct text *text, const struct event_values *values) {
    const size_t to_signature = 3;
    for (size_t i = 0; i + to_signature < values->count; i++)
        if (event_is_signature_name(values->items[i].text))
            return event_map_signature(text, values->items[i].text, &values->items[i + to_signature],
                                       values->count - i - to_signature);
    return false;
}

static bool map_service(struct text *text, uint64_t id, const struct event_values *values) {
    struct span error = values->items[1].text;
    struct optional number = shape_decimal_value(error);
    if (!number.known && error.length)
        number = shape_win32_error(span_copy(text->arena, error));
    return event_map_service(text, id, values->items[id == SERVICE_CONNECT_TIMEOUT], number);
}

bool event_map_unreadable_file(struct text *text, uint32_t line) {
    text_begin(text, OBSERVATION_MENTION, INCIDENT_CRASH);
    text_set_exception(text, status_in_page_error, line);
    return true;
}

static bool is_from(struct event_header header, const char *provider, uint64_t id) {
    return span_ends_with(header.provider, provider) && (!id || !header.id.known || header.id.value == id);
}

/* The event's number says which part failed, and how badly. The others are only for information. */
static bool map_hardware_error(struct text *text, uint64_t id, uint32_t line) {
    static const struct {
        uint64_t id;
        struct hardware_error error;
    } events[] = {{1, {.component = NULL}},           {2, {.is_corrected = true}},
                  {16, {.component = "PCI Express"}}, {17, {.component = "PCI Express", .is_corrected = true}},
                  {18, {.component = "processor"}},   {19, {.component = "processor", .is_corrected = true}},
                  {20, {.component = "northbridge"}}, {21, {.component = "northbridge", .is_corrected = true}},
                  {46, {.component = "memory"}},      {47, {.component = "memory", .is_corrected = true}}};
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        if (events[i].id != id)
            continue;
        struct incident *incident = text_begin(text, OBSERVATION_REPORT, INCIDENT_HARDWARE_ERROR);
        incident->records.hardware = events[i].error;
        incident->records.hardware.line = line;
        return true;
    }
    return false;
}

static bool is_stop_report(struct event_header header) {
    return is_from(header, "SystemErrorReporting", EVENT_REPORT) || is_from(header, "BugCheck", EVENT_REPORT) ||
           is_from(header, "Save Dump", EVENT_REPORT);
}

bool event_is_of_interest(struct event_header header) {
    return is_from(header, "Application Error", 0) || is_from(header, "Application Hang", EVENT_HANG) ||
           is_from(header, "Windows Error Reporting", EVENT_REPORT) || is_from(header, ".NET Runtime", 0) ||
           is_from(header, "WHEA-Logger", 0) || is_from(header, "SideBySide", 0) ||
           is_from(header, "Application Popup", EVENT_POPUP) || is_from(header, "Kernel-Power", EVENT_KERNEL_POWER) ||
           is_stop_report(header) || is_from(header, "SystemErrorReporting", EVENT_RELATED_DRIVER) ||
           (is_from(header, "Service Control Manager", 0) && header.id.value <= SERVICE_CRASHED);
}

bool event_map(struct text *text, struct event_header header, const struct event_values *values) {
    const struct event_value *items = values->items;
    if (!values->count)
        return false;
    if (is_from(header, "Application Error", 0) && optional_is(header.id, EVENT_UNREADABLE_FILE))
        return event_map_unreadable_file(text, items[0].line);
    if (is_from(header, "Application Hang", 0))
        return event_map_hang(text, span_is_module_file(items[HANG_PATH].text) ? items[HANG_PATH] : items[0],
                              items[1].text, items[HANG_PROCESS_ID].text);
    if (is_from(header, "WHEA-Logger", 0))
        return map_hardware_error(text, header.id.value, items[0].line);
    if (is_from(header, "SideBySide", 0))
        return map_side_by_side(text, values);
    if (is_from(header, "Service Control Manager", 0))
        return map_service(text, header.id.value, values);
    if (is_from(header, "Kernel-Power", 0) && optional_is(header.id, EVENT_KERNEL_POWER))
        return map_unclean_start(text, values);
    if (is_from(header, "SystemErrorReporting", 0) && optional_is(header.id, EVENT_RELATED_DRIVER))
        return event_map_related_driver(text, items[0]);
    /* These have shapes of their own, so they are known even where the header was left out. */
    bool is_unknown = !header.provider.length;
    return ((is_unknown || is_stop_report(header)) && event_map_stop_code(text, items[0])) ||
           ((is_unknown || is_from(header, "Windows Error Reporting", 0)) && map_report(text, values)) ||
           ((is_unknown ? shape_is_exception_code(shape_status(items[CRASH_CODE].text).value)
                        : is_from(header, "Application Error", EVENT_CRASH)) &&
            shape_version(items[CRASH_MODULE_VERSION].text.start).start == items[CRASH_MODULE_VERSION].text.start &&
            items[CRASH_MODULE_VERSION].text.length && event_map_crash(text, items));
}
