#include "case/compare.h"

#include "base/ascii.h"
#include "base/path.h"
#include "knowledge/knowledge.h"
#include "model/recursion.h"

enum {
    SAME_FAILURE_SECONDS = 600, /* WER writes its record once the dump is on disk, which can take minutes */
    SAME_MOMENT_SECONDS = 10,
    BASE_ALIGNMENT = 0x10000,
    FRAMES_COMPARED = 3,
};

static bool numbers_agree(struct optional a, struct optional b) {
    return a.known && optional_is(b, a.value);
}

static bool modules_agree(const struct module *a, const struct module *b) {
    return a && b && (ascii_equal(a->name, b->name) || module_names_agree(a->name, b->name));
}

/* Event Viewer copies one event in two forms, and posters often hide the name in only one. */
static bool machines_differ(const struct incident *a, const struct incident *b) {
    return a->machine && b->machine && a->machine != b->machine &&
           (a->source == b->source || strncmp(a->source, b->source, strlen("Event 1000")) != 0);
}

static bool identities_differ(const struct incident *a, const struct incident *b) {
    return machines_differ(a, b) || (a->os && b->os && a->os != b->os) ||
           optionals_differ(a->process_id, b->process_id) ||
           (a->process && b->process && !module_names_agree(path_name(a->process), path_name(b->process)));
}

static bool times_differ(const struct incident *a, const struct incident *b, uint64_t most) {
    return a->seconds.known && b->seconds.known && a->seconds.value - b->seconds.value + most > 2 * most;
}

bool compare_moments_differ(const struct incident *a, const struct incident *b) {
    return times_differ(a, b, SAME_MOMENT_SECONDS);
}

bool compare_processes_differ(const struct incident *a, const struct incident *b) {
    return times_differ(a, b, SAME_FAILURE_SECONDS) || identities_differ(a, b);
}

/* Kernel-Power writes zeroes for parameters that it did not get, and some tools print only their low halves. */
static bool bugchecks_differ(const struct optional a[BUGCHECK_PARAMETERS],
                             const struct optional b[BUGCHECK_PARAMETERS]) {
    for (size_t i = 0; i < BUGCHECK_PARAMETERS; i++)
        if (a[i].value && b[i].value && (uint32_t)a[i].value != (uint32_t)b[i].value)
            return true;
    return false;
}

/* .NET ends the process with one code, whatever the exception that its own record names. */
static bool carries(const struct incident *carrier, const struct incident *managed) {
    return managed->thrown.type && (optional_is(carrier->code, 0xE0434352) || optional_is(carrier->code, 0xE0434F4D));
}

static bool kinds_differ(const struct incident *a, const struct incident *b) {
    if ((a->assertion.is_survived || a->outlived) != (b->assertion.is_survived || b->outlived) &&
        (a->kind != INCIDENT_SNAPSHOT || b->kind != INCIDENT_SNAPSHOT))
        return true;
    if (a->kind == INCIDENT_SNAPSHOT || b->kind == INCIDENT_SNAPSHOT) {
        const struct incident *told = a->kind == INCIDENT_SNAPSHOT ? b : a;
        const struct incident *snapshot = told == a ? b : a;
        bool has_frames = snapshot->stack.frames.count || snapshot->threads.count;
        return has_frames && (told->kind == INCIDENT_SERVICE_FAILURE ||
                              (told->kind == INCIDENT_LOAD_FAILURE && !told->has_exception));
    }
    if (a->kernel_mode && b->kernel_mode)
        return false;
    return a->kind != b->kind && !numbers_agree(a->code, b->code);
}

/* Modules load at multiples of 64 KiB, so an address and an offset of one place end alike. */
static bool places_differ(struct optional address, struct optional offset, const struct fault *fault) {
    struct optional one = offset.known ? offset : address;
    struct optional other = fault->offset.known ? fault->offset : fault->address;
    return optionals_differ(offset, fault->offset) || optionals_differ(address, fault->address) ||
           (one.known && other.known && (one.value - other.value) % BASE_ALIGNMENT);
}

/* A small dump's stop code has a bit set that the events' lacks. */
static bool codes_differ(const struct incident *a, const struct incident *b) {
    uint64_t ignored = a->kind == INCIDENT_BUGCHECK ? BUGCHECK_VARIANT : 0;
    return a->code.known && b->code.known && (a->code.value | ignored) != (b->code.value | ignored);
}

static bool faults_differ(const struct incident *a, const struct incident *b) {
    if (bugchecks_differ(a->records.bugcheck.parameters, b->records.bugcheck.parameters) ||
        (a->fault.module && b->fault.module && !modules_agree(a->fault.module, b->fault.module)) ||
        places_differ(a->fault.address, a->fault.offset, &b->fault))
        return true;
    if (a->thrown.type && b->thrown.type && a->source == b->source && !ascii_equal(a->thrown.type, b->thrown.type))
        return true;
    return !carries(a, b) && !carries(b, a) && (kinds_differ(a, b) || codes_differ(a, b));
}

bool compare_failures_differ(const struct incident *a, const struct incident *b) {
    return compare_processes_differ(a, b) || faults_differ(a, b);
}

bool compare_accounts_differ(const struct incident *a, const struct incident *b) {
    if (identities_differ(a, b))
        return true;
    /* A runtime or a handler ends the process with an exception of its own, which is what Windows then records. */
    bool is_wrapped =
        a->thrown.type || b->thrown.type || a->later.count || b->later.count || a->assertion.kind || b->assertion.kind;
    bool is_same_process = numbers_agree(a->process_id, b->process_id) || !compare_moments_differ(a, b);
    if (is_wrapped && is_same_process)
        return a->assertion.kind && b->assertion.kind && a->assertion.source_line != b->assertion.source_line;
    return faults_differ(a, b);
}

bool compare_same_report(const struct incident *a, const struct incident *b) {
    return a->report_id && b->report_id && strcmp(a->report_id, b->report_id) == 0 && !identities_differ(a, b) &&
           (a->thrown.type || b->thrown.type || !faults_differ(a, b));
}

bool compare_are_copies(const struct incident *a, const struct incident *b) {
    if (a->from_dump || !numbers_agree(a->seconds, b->seconds) || a->machine != b->machine)
        return false;
    return a->report_id || b->report_id ? compare_same_report(a, b) : a->machine != 0;
}

static bool top_lies_in(const struct stack *part, const struct stack *whole) {
    enum {
        DEEPEST_HANDLER = 64 /* frames; a log can compare one long stack with very many */
    };
    struct stack handlers =
        stack_part(part, 0, part->frames.count < DEEPEST_HANDLER ? part->frames.count : DEEPEST_HANDLER);
    size_t top = compare_interrupted_frame(&handlers);
    for (size_t start = 0; start < whole->frames.count; start++) {
        bool agrees = true;
        for (size_t i = 0;
             agrees && i < FRAMES_COMPARED && top + i < part->frames.count && start + i < whole->frames.count; i++)
            agrees = frames_same_call(&part->frames.items[top + i], &whole->frames.items[start + i]);
        if (agrees)
            return true;
    }
    return false;
}

bool compare_stacks_differ(const struct incident *a, const struct incident *b) {
    return a->stack.frames.count && b->stack.frames.count && !top_lies_in(&a->stack, &b->stack) &&
           !top_lies_in(&b->stack, &a->stack);
}

size_t compare_interrupted_frame(const struct stack *stack) {
    for (size_t i = stack->frames.count; i-- > 1;)
        if (knowledge_function_roles(stack->frames.items[i - 1].function) & ROLE_DISPATCHER)
            return i;
    return 0;
}

static bool lacks_fault(const struct stack *stack, const struct fault *fault) {
    if (!fault->module || !stack->frames.count || frame_is_managed(&stack->frames.items[0]))
        return false;
    for (size_t i = 0; i < stack->frames.count; i++) {
        const struct frame *frame = &stack->frames.items[i];
        bool in_module = frame->module ? modules_agree(frame->module, fault->module) : frame->function != NULL;
        if (in_module && !places_differ(frame->address, frame->offset, fault))
            return false;
    }
    return true;
}

bool compare_stack_lacks_fault(const struct incident *a, const struct incident *b) {
    return lacks_fault(&a->stack, &b->fault) || lacks_fault(&b->stack, &a->fault);
}

bool compare_linked(const struct incident *a, const struct incident *b, bool same_session) {
    return numbers_agree(a->process_id, b->process_id) ||
           (numbers_agree(a->code, b->code) && (same_session || (a->process && b->process))) ||
           (modules_agree(a->fault.module, b->fault.module) && numbers_agree(a->fault.offset, b->fault.offset));
}
