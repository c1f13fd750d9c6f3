#include "rules/words.h"

#include "base/ascii.h"
#include "base/path.h"
#include "base/utf.h"
#include "codes/incident_code.h"

#include <inttypes.h>

enum {
    LONGEST_QUOTE = 200,
    LONGEST_FUNCTION = 80,
};

const char *words(const struct inquiry *inquiry, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *text = arena_vprintf(inquiry->arena, pattern, arguments);
    va_end(arguments);
    return text;
}

static const char *cut(const struct inquiry *inquiry, const char *text, size_t longest) {
    if (strlen(text) <= longest)
        return text;
    longest = utf8_boundary(text, longest);
    return words(inquiry, "%.*s...", (int)longest, text);
}

const char *words_program(const struct inquiry *inquiry) {
    const struct incident *incident = inquiry->incident;
    /* A launcher runs the program that the user means. */
    for (size_t i = 0; i < incident->units.count; i++) {
        const struct module *launcher = incident->units.items[i]->is_main ? incident_main_module(incident) : NULL;
        if (launcher && (launcher->traits & TRAIT_RUNS_SCRIPTS))
            return incident->units.items[i]->name;
    }
    return incident->process ? incident->process : "The program";
}

static const char *with_source(const struct inquiry *inquiry, const char *text, const struct frame *frame) {
    text = cut(inquiry, text, (size_t)2 * LONGEST_FUNCTION);
    if (!frame->file || !frame->source_line)
        return text;
    return words(inquiry, "%s (%s:%" PRIu32 ")", text, path_name(frame->file), frame->source_line);
}

const char *words_frame(const struct inquiry *inquiry, const struct frame *frame) {
    return with_source(inquiry, frame_text(inquiry->arena, frame), frame);
}

const char *words_place(const struct inquiry *inquiry, const struct blame *blame) {
    if (!blame->module)
        return "";
    const char *module = blame->module->is_main ? "its own code" : blame->module->name;
    const struct frame *frame = blame->frame;
    const char *where = blame->caveats.has[CAVEAT_THROUGH_SYSTEM] ? "during a call from" : "in";
    if (arbiter_is_weak(&blame->caveats))
        return words(inquiry, ", perhaps %s %s", where, module);
    if (!frame || !frame->function || frame->doubtful || frame_is_guess(frame))
        return words(inquiry, " %s %s", where, module);
    return words(inquiry, " %s %s, in %s", where, module,
                 with_source(inquiry, cut(inquiry, frame->function, LONGEST_FUNCTION), frame));
}

const char *words_module(const struct inquiry *inquiry, const struct module *module) {
    const char *doubt = module->traits & TRAIT_UNCHECKED ? "likely " : "";
    if (module->product && module->vendor && !ascii_find(module->product, module->vendor))
        return words(inquiry, "%s (%s%s, by %s)", module->name, doubt, module->product, module->vendor);
    if (module->product)
        return words(inquiry, "%s (%s%s)", module->name, doubt, module->product);
    return module->vendor ? words(inquiry, "%s (by %s)", module->name, module->vendor) : module->name;
}

const char *words_thread(const struct inquiry *inquiry, struct optional id) {
    if (!id.known)
        return "a thread";
    /* Debuggers print ids in hex, and the reader has that text beside the report. */
    if (!inquiry->incident->from_dump)
        return words(inquiry, "thread %" PRIu64 " (0x%" PRIx64 ")", id.value, id.value);
    return words(inquiry, "thread %" PRIu64, id.value);
}

const char *words_code(const struct inquiry *inquiry, const struct exception *exception) {
    struct incident single = {.kind = INCIDENT_CRASH, .os = inquiry->incident->os, .code = exception->code};
    struct code code;
    if (!exception->code.known)
        return "an error whose code is not given";
    if (!code_of_incident(&single, &code))
        return words(inquiry, "code 0x%08" PRIx64, exception->code.value);
    if (!code.title || !os_is_windows(single.os))
        return code.name;
    return words(inquiry, "%s (0x%08" PRIx64 ")", code.title, exception->code.value);
}

const char *words_size(const struct inquiry *inquiry, uint64_t bytes) {
    uint64_t megabytes = bytes >> 20;
    if (megabytes < 1024)
        return words(inquiry, "%" PRIu64 " MB", megabytes);
    return words(inquiry, "%" PRIu64 ".%" PRIu64 " GB", megabytes / 1024, megabytes % 1024 * 10 / 1024);
}

const char *words_quote(const struct inquiry *inquiry, const char *text) {
    return words(inquiry, "\"%s\"", cut(inquiry, text, LONGEST_QUOTE));
}

static bool divided_by_zero(const struct incident *incident) {
    enum {
        LINUX_INTEGER_DIVIDE = 1
    };
    if (os_is_windows(incident->os))
        return optional_is(incident->code, 0xC0000094) || optional_is(incident->code, 0xC000008E);
    return incident->exception.flags == LINUX_INTEGER_DIVIDE;
}

static const char *what_happened(const struct inquiry *inquiry) {
    const struct incident *incident = inquiry->incident;
    switch (inquiry->failure) {
    case FAILURE_BAD_ACCESS:
        return words_bad_access(inquiry);
    case FAILURE_UNSTATED:
        return incident->fault.target.known ? words_bad_access(inquiry) : NULL;
    case FAILURE_ILLEGAL_INSTRUCTION:
        return "it ran an instruction that the processor refused";
    case FAILURE_ARITHMETIC:
        return divided_by_zero(incident) ? "it divided by zero" : "a calculation had no valid result";
    case FAILURE_STACK_OVERFLOW:
        return "it ran out of stack";
    case FAILURE_BREAKPOINT:
    case FAILURE_ABORT:
        return "it stopped the program on purpose";
    case FAILURE_THROWN:
        return "it threw an exception that nothing caught";
    case FAILURE_BAD_HANDLE:
        return "it used a handle that was not open";
    case FAILURE_IN_CALLBACK:
        return "it failed while it handled a window message";
    default:
        return words(inquiry, "it failed with %s", words_code(inquiry, &(struct exception){.code = incident->code}));
    }
}

const char *words_what_happened(const struct inquiry *inquiry, const char *joint) {
    const char *clause = what_happened(inquiry);
    return clause ? words(inquiry, "%s%s", joint, clause) : "";
}

const char *words_capital(const struct inquiry *inquiry, const char *text) {
    if (!ascii_is_letter(text[0]))
        return text;
    return words(inquiry, "%c%s", ascii_lower(text[0]) - ('a' - 'A'), text + 1);
}

static const char *fault_place(const struct inquiry *inquiry) {
    const struct incident *incident = inquiry->incident;
    const struct fault *fault = &incident->fault;
    const struct frame *top = incident->stack.frames.count ? &incident->stack.frames.items[0] : NULL;
    if (top && (fault->module || top->registers) && top->module == fault->module && !incident->context_lost)
        return words_frame(inquiry, top);
    return words_frame(inquiry,
                       &(struct frame){.address = fault->address, .module = fault->module, .offset = fault->offset});
}

static void cite_caller(struct inquiry *inquiry, struct finding *finding) {
    const struct blame *blame = &inquiry->blame;
    const struct module *first = inquiry->incident->fault.module;
    if (!blame->module || !blame->frame || blame->frame == inquiry->incident->stack.frames.items)
        return;
    const char *caller = words_frame(inquiry, blame->frame);
    if (!first && frame_is_managed(inquiry->incident->stack.frames.items))
        finding_cite(inquiry, finding, blame->frame->line, "The call came from %s.", caller);
    else if (!first)
        finding_cite(inquiry, finding, blame->frame->line, "The jump came from %s.", caller);
    else if (first == blame->module)
        finding_cite(inquiry, finding, blame->frame->line, "That is library code, working for %s.", caller);
    else
        finding_cite(inquiry, finding, blame->frame->line, "%s %s: the call came from %s.", first->name,
                     blame->caveats.has[CAVEAT_THROUGH_SYSTEM] ? "is seldom at fault itself"
                                                               : "only did what it was asked",
                     caller);
    if (blame->passed)
        finding_cite(inquiry, finding, 0, "%s is in between, but only passed the call on.", blame->passed->name);
}

static void cite_managed_caller(struct inquiry *inquiry, struct finding *finding) {
    const struct stack *stack = &inquiry->incident->stack;
    const struct frame *blamed = inquiry->blame.frame;
    if (!blamed || frame_is_managed(blamed))
        return;
    for (size_t i = inquiry->blame.depth; i < stack->frames.count; i++) {
        const struct frame *frame = &stack->frames.items[i];
        if (frame_is_managed(frame) && frame->function && frame->part != PART_MESSENGER) {
            finding_cite(inquiry, finding, frame->line, "That native code was working for %s.",
                         words_frame(inquiry, frame));
            return;
        }
    }
}

void cite_fault(struct inquiry *inquiry, struct finding *finding) {
    const struct incident *incident = inquiry->incident;
    const struct fault *fault = &incident->fault;
    uint32_t line = fault->line ? fault->line : incident->exception.line;
    const char *instruction =
        fault->instruction ? words(inquiry, ", on the instruction \"%s\"", fault->instruction) : "";
    if (fault->module || (fault->address.known && fault->access != ACCESS_EXECUTE))
        finding_cite(inquiry, finding, line, "It stopped at %s%s.", fault_place(inquiry), instruction);
    else if (incident->stack.frames.count && incident->stack.frames.items[0].function)
        finding_cite(inquiry, finding, incident->stack.frames.items[0].line, "Its stack starts at %s.",
                     words_frame(inquiry, incident->stack.frames.items));
    else if (incident->code.known && !fault->address.known && !incident->has_unread && !incident->stack.frames.count)
        finding_cite(inquiry, finding, line ? line : incident->first_line,
                     "Only the code, %s, was read: nothing ties a module to it.",
                     words_code(inquiry, &(struct exception){.code = incident->code}));
    if (fault->instruction_misfits)
        finding_cite(inquiry, finding, 0, "That instruction touches no memory, so the recorded place is not exact.");
    cite_bad_access(inquiry, finding);
    cite_caller(inquiry, finding);
    cite_managed_caller(inquiry, finding);
    cite_origin(inquiry, finding);
}
