#include "group/signature.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "group/names.h"
#include "knowledge/knowledge.h"
#include "model/failure.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    FRAMES_SIGNED = 3,
    FRAMES_SIGNED_BLIND = 6, /* without names, abort and throw may be linked in, and take up several */
    MOST_WAITS_SIGNED = 4,
    FEWEST_TURNS = 4, /* of a recursion, for a stack alone to be taken for an overflow */
};

struct signing {
    struct arena *arena;
    const struct incident *incident;
    const struct verdict *verdict;
    struct signature *signature;
};

static const char *in_program(const struct signing *signing) {
    const char *process = signing->incident->process;
    const struct module *program = incident_main_module(signing->incident);
    if (!program && process)
        program = incident_find_module(signing->incident, process);
    if (!program && !process)
        return "";
    return arena_printf(signing->arena, " in %s",
                        names_module(signing->arena, program ? program : &(struct module){.name = process}));
}

static const char *code_text(const struct signing *signing) {
    struct optional code = signing->incident->code;
    return code.known ? arena_printf(signing->arena, " 0x%08" PRIx64, code.value & UINT32_MAX) : "";
}

/* The steps up to main or a dispatcher. The program's own helpers stay in, but do not count. */
static size_t chain_length(const struct path *path, size_t wanted) {
    size_t length = 0;
    for (size_t counted = 0; length < path->count && counted < wanted; length++) {
        const struct step *step = &path->steps[length];
        if (counted && step->named && (step->meaning & NAME_HUB))
            break;
        counted += counted || !(step->meaning & (NAME_HELPER | NAME_REPORTER));
    }
    return length;
}

static const char *chain_text(struct arena *arena, const struct path *path, size_t wanted) {
    struct buffer text = {0};
    for (size_t i = 0, length = chain_length(path, wanted); i < length; i++) {
        buffer_append_text(&text, i ? " < " : "");
        buffer_append_text(&text, path->steps[i].label);
    }
    return buffer_finish(&text, arena);
}

static const char *calls_text(struct arena *arena, const struct path *path) {
    struct buffer text = {0};
    bool telling = !(path->steps[0].meaning & NAME_HUB);
    for (size_t i = 0, length = chain_length(path, FRAMES_SIGNED); telling && i < length; i++) {
        const struct step *step = &path->steps[i];
        telling = step->named && !arena->failed; /* or the label may lack its module */
        buffer_append_text(&text, i ? " < " : "");
        if (telling)
            buffer_append_text(&text, step->label + (*step->module ? strlen(step->module) + strlen("!") : 0));
    }
    const char *calls = buffer_finish(&text, arena);
    return telling ? calls : NULL;
}

static void note_build(struct signature *signature, const struct module *module) {
    signature->timestamp = module ? module->timestamp.value & UINT32_MAX : 0;
    signature->version = module ? module->version.value : 0;
}

static bool is_block_move(const char *instruction) {
    static const char *const moves[] = {"rep*",    "movsb*", "movsw*",  "movsq*",  "stos*",    "movdq*",
                                        "vmovdq*", "movnt*", "vmovnt*", "movups*", "vmovups*", NULL};
    return ascii_matches_any(instruction, moves);
}

/* Whether the faulting instruction's own function does one job, rather than copy, free or abort for anyone. */
static bool fault_is_telling(const struct signing *signing, enum failure failure) {
    const struct incident *incident = signing->incident;
    const struct module *module = incident->fault.module;
    if (!module || is_block_move(incident->fault.instruction))
        return false;
    size_t depth = 0;
    while (depth + 1 < incident->stack.frames.count && incident->stack.frames.items[depth].is_inline)
        depth++;
    const struct frame *frame = incident->stack.frames.count ? &incident->stack.frames.items[depth] : NULL;
    bool named = frame && frame->function && !frame->doubtful;
    if (named && (frame->roles ||
                  (names_meaning(names_function(signing->arena, frame->function)) & (NAME_HELPER | NAME_REPORTER))))
        return false;
    if (!module_is_messenger(module))
        return !frame || named || failure == FAILURE_UNSTATED || failure_is_hardware(failure);
    struct known_module known;
    bool has_helpers = knowledge_module(NULL, module, &known) && (known.traits & (TRAIT_HEAP | TRAIT_EXCEPTION_RAISER));
    return module->category == CATEGORY_SYSTEM && failure_is_hardware(failure) && !has_helpers;
}

static void note_fault(const struct signing *signing, enum failure failure) {
    struct signature *signature = signing->signature;
    const struct fault *fault = &signing->incident->fault;
    if (fault_is_telling(signing, failure))
        signature->fault = path_place(signing->arena, fault->module, fault->offset);
    signature->fault_in_system = signature->fault && module_is_messenger(fault->module);
    if (signature->fault_in_system)
        signature->fault = arena_printf(signing->arena, "%s%s", signature->fault, in_program(signing));
    note_build(signature, fault->module);
}

/* A function that hands a bad pointer to memcpy, or calls abort, may only be a wrapper: then its caller counts too. */
static void find_anchor(struct signature *signature, const struct incident *incident, enum failure failure,
                        bool deliberate) {
    const struct path *path = &signature->path;
    size_t wrappers = 0;
    while (wrappers < path->count && (path->steps[wrappers].meaning & (NAME_HELPER | NAME_REPORTER)))
        wrappers++;
    bool in_heap =
        (path->roles & (ROLE_ALLOCATE | ROLE_FREE | ROLE_HEAP_FAILURE)) || failure == FAILURE_HEAP_CORRUPTION;
    signature->in_helper =
        !in_heap && (wrappers || path->depth || (!path->steps[0].named && is_block_move(incident->fault.instruction)));
    bool may_wrap = !wrappers && !incident->assertion.kind && (deliberate || signature->in_helper || path->depth);
    size_t anchor = wrappers + 1 + may_wrap;
    bool blind = deliberate && !path->steps[0].named;
    signature->anchor = anchor <= path->count && !blind ? anchor : 0;
}

/* Whether the frames just outside `depth` were found by means that skip none. */
static bool is_unwound(const struct stack *stack, size_t depth) {
    for (size_t i = depth; i < stack->frames.count && i < depth + FRAMES_SIGNED; i++)
        if (frame_is_guess(&stack->frames.items[i]) || stack->frames.items[i].trust == TRUST_FRAME_POINTER)
            return false;
    return true;
}

/* For a failure with a stack, a faulting place, or neither. `title` is the family and what goes with it. */
static void sign_place(const struct signing *signing, const char *title, enum failure failure, bool deliberate) {
    struct arena *arena = signing->arena;
    struct signature *signature = signing->signature;
    const struct incident *incident = signing->incident;
    const struct fault *fault = &incident->fault;
    const struct path *path = &signature->path;
    const char *place = path_place(arena, fault->module, fault->offset);
    note_fault(signing, failure);

    const struct module *culprit = signing->verdict->culprit;
    bool own_fault = fault->module && !module_is_messenger(fault->module);
    if (path->count && !path->in_system) {
        size_t wanted = deliberate && !path->steps[0].named ? FRAMES_SIGNED_BLIND : FRAMES_SIGNED;
        signature->text = arena_join(arena, title, ": ", chain_text(arena, path, wanted));
        signature->places = path_places(arena, signature->stack, deliberate ? FRAMES_SIGNED_BLIND : FRAMES_SIGNED);
        signature->calls = calls_text(arena, path);
        signature->weak = !path->steps[0].named && !path->steps[0].site;
        signature->detail = path->count > 1 || path->depth ? DETAIL_ADDRESSES : DETAIL_PLACE;
        if (path->steps[0].named)
            signature->detail = DETAIL_NAMES;
        if (!signature->fault_in_system)
            note_build(signature, signature->stack->frames.items[path->depth].module);
        if (!signature->weak)
            find_anchor(signature, incident, failure, deliberate);
        /* Without symbols the frame that tells two callers of memcpy or abort apart is easily lost. */
        signature->weak |=
            !path->steps[0].named && (deliberate || signature->in_helper) && !is_unwound(signature->stack, path->depth);
        return;
    }
    const char *where = place || !fault->module ? place : names_module(arena, fault->module);
    if (own_fault && place) {
        signature->text = arena_printf(arena, "%s: %s", title, place);
        signature->weak = deliberate;
    } else if (culprit && !culprit->is_main) {
        signature->text = arena_printf(arena, "%s: %s", title, names_module(arena, culprit));
        signature->weak = true;
    } else {
        where = path->count ? chain_text(arena, path, FRAMES_SIGNED_BLIND) : where;
        signature->text =
            arena_printf(arena, "%s%s%s%s", title, incident->kind == INCIDENT_BUGCHECK ? "" : in_program(signing),
                         where ? ": " : "", where ? where : "");
        signature->weak = !signature->fault;
    }
    signature->path.count = 0;
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The first few of the texts in order, each once. */
static const char *set_text(struct arena *arena, const char **texts, size_t count, size_t most) {
    struct buffer all = {0};
    qsort((void *)texts, count, sizeof *texts, compare_texts);
    for (size_t i = 0, shown = 0; i < count && shown < most; i++)
        if (!i || strcmp(texts[i], texts[i - 1]) != 0)
            buffer_printf(&all, "%s%s", shown++ ? " & " : "", texts[i]);
    return buffer_finish(&all, arena);
}

static const char *cycle_text(struct arena *arena, const struct path *cycle) {
    const char *labels[PATH_LONGEST];
    for (size_t i = 0; i < cycle->count; i++)
        labels[i] = cycle->steps[i].label;
    return cycle->count ? set_text(arena, labels, cycle->count, FRAMES_SIGNED_BLIND) : NULL;
}

/* The cycle as it would be without symbols. */
static const char *cycle_places(struct arena *arena, const struct stack *stack) {
    struct stack bare = {0};
    for (size_t i = 0; i < stack->frames.count && i < PATH_FRAMES_READ; i++) {
        struct frame frame = stack->frames.items[i];
        frame.function = NULL;
        if (frame.offset.known && !frame.is_inline)
            ARRAY_APPEND(arena, &bare.frames, frame);
    }
    struct path cycle;
    path_find_cycle(arena, &bare, &cycle);
    return cycle.in_system ? NULL : cycle_text(arena, &cycle);
}

/* Where the stack happened to run out says nothing. */
static bool sign_recursion(const struct signing *signing, const char *title) {
    struct signature *signature = signing->signature;
    struct path cycle;
    path_find_cycle(signing->arena, signature->stack, &cycle);
    if (!cycle.count)
        return false;
    signature->text = arena_printf(signing->arena, "%s%s: %s", title, cycle.in_system ? in_program(signing) : "",
                                   cycle_text(signing->arena, &cycle));
    signature->detail = cycle.steps[0].named ? DETAIL_NAMES : DETAIL_ADDRESSES;
    if (!cycle.in_system)
        signature->calls = arena_printf(signing->arena, "the recursion of %s", cycle_text(signing->arena, &cycle));
    signature->places = cycle_places(signing->arena, signature->stack);
    note_fault(signing, FAILURE_STACK_OVERFLOW);
    if (!signature->fault)
        note_build(signature, signing->verdict->culprit);
    return true;
}

/* Text may show a crash without its code, and a runtime may end an exception or a damaged heap in abort. */
static enum failure failure_shown(const struct signing *signing) {
    enum failure failure = failure_of_incident(signing->incident);
    enum cause cause = signing->verdict->cause;
    if (cause == CAUSE_STACK_OVERFLOW)
        return FAILURE_STACK_OVERFLOW;
    if (cause == CAUSE_HANDLE_MISUSE)
        return FAILURE_BAD_HANDLE;
    /* .NET turns the processor's faults into exceptions, and some records give only the one or the other. */
    const struct thrown *thrown = &signing->incident->thrown;
    const struct stack *stack = thrown->stack.frames.count ? &thrown->stack : &signing->incident->stack;
    if (failure_is_hardware(failure) && thrown->type && stack->frames.count &&
        stack->frames.items[0].runtime == RUNTIME_DOTNET)
        return FAILURE_THROWN;
    if (failure_is_hardware(failure) && failure != FAILURE_ILLEGAL_INSTRUCTION)
        return failure;
    if (cause == CAUSE_HEAP_CORRUPTION)
        return FAILURE_HEAP_CORRUPTION;
    if (cause == CAUSE_OUT_OF_MEMORY)
        return FAILURE_OUT_OF_MEMORY;
    if (cause == CAUSE_UNCAUGHT_EXCEPTION || (signing->incident->thrown.type && failure == FAILURE_UNSTATED))
        return FAILURE_THROWN;
    return cause == CAUSE_FAIL_FAST ? FAILURE_ABORT : failure;
}

static const char *failure_word(enum failure failure) {
    static const char *const words[FAILURE_IN_CALLBACK + 1] = {
        [FAILURE_IN_PAGE] = "in-page-error",
        [FAILURE_ILLEGAL_INSTRUCTION] = "illegal-instruction",
        [FAILURE_ARITHMETIC] = "arithmetic",
        [FAILURE_STACK_OVERFLOW] = "stack-overflow",
        [FAILURE_BREAKPOINT] = "abort",
        [FAILURE_ABORT] = "abort",
        [FAILURE_THROWN] = "exception",
        [FAILURE_HEAP_CORRUPTION] = "heap-corruption",
        [FAILURE_OUT_OF_MEMORY] = "out-of-memory",
        [FAILURE_BAD_HANDLE] = "handle-misuse",
    };
    return words[failure] ? words[failure] : "crash";
}

/* The caller in which the bad value arose, or NULL. Builds differ in what they inline, so that does not count. */
static const char *maker_of(const struct incident *incident) {
    const struct frame *frames = incident->stack.frames.items;
    bool is_caller = false;
    for (size_t i = 0; i < incident->stack.frames.count; i++) {
        if (!frames[i].is_inline && i >= incident->origin.depth)
            return is_caller && frame_is_named(&frames[i]) ? frames[i].function : NULL;
        is_caller |= !frames[i].is_inline;
    }
    return NULL;
}

static void sign_crash(const struct signing *signing) {
    struct signature *signature = signing->signature;
    const struct incident *incident = signing->incident;
    const struct verdict *verdict = signing->verdict;
    if (verdict->cause == CAUSE_UNLOADED_MODULE && verdict->culprit) {
        signature->family = cause_name(verdict->cause);
        signature->text =
            arena_printf(signing->arena, "%s: %s", signature->family, names_module(signing->arena, verdict->culprit));
        return;
    }
    enum failure failure = failure_shown(signing);
    if (incident->thrown.stack.frames.count)
        signature->stack = &incident->thrown.stack;
    /* A closed handle fails wherever it is next used. */
    const struct handle_event *close = incident->handle_misuse.use ? incident->handle_misuse.close : NULL;
    if (failure == FAILURE_BAD_HANDLE && close && close->stack.frames.count)
        signature->stack = &close->stack;
    signature->family = failure_word(failure);
    if (failure == FAILURE_STACK_OVERFLOW && sign_recursion(signing, signature->family))
        return;
    const struct path *path = &signature->path;
    path_find(signing->arena, signature->stack, verdict->culprit, &signature->path);

    /* A C++ exception's type is known only where the dump holds it, so it would split one bug. */
    bool has_own_frames = path->count && !path->in_system;
    if (incident->thrown.type && (!has_own_frames || frame_is_managed(&signature->stack->frames.items[path->depth])))
        signature->family = arena_printf(signing->arena, "%s %s", signature->family, incident->thrown.type);
    else if (failure == FAILURE_OTHER)
        signature->family = arena_printf(signing->arena, "%s%s", signature->family, code_text(signing));
    const char *title = signature->family;
    signature->wanders = strcmp(title, "crash") == 0 || failure == FAILURE_HEAP_CORRUPTION;
    if (failure == FAILURE_HEAP_CORRUPTION)
        signature->family = failure_word(FAILURE_BAD_ACCESS);
    sign_place(signing, title, failure, !signature->wanders && !failure_is_hardware(failure));
    /* Two bugs can end in one function. */
    const struct origin *origin = &incident->origin;
    const char *maker = origin_convicts(origin) ? maker_of(incident) : NULL;
    if (!maker || signature->detail != DETAIL_NAMES || !signature->text)
        return;
    const char *source = origin->name && !strstr(origin->name, "+0x") ? origin->name : origin_kind_name(origin->kind);
    /* A global is as bad for all who read it. */
    signature->origin =
        origin->kind == ORIGIN_GLOBAL ? source : arena_printf(signing->arena, "%s in %s", source, maker);
    signature->text = arena_printf(signing->arena, "%s, from %s", signature->text, signature->origin);
}

static const struct stack *stack_of_thread(const struct incident *incident, struct optional id) {
    const struct thread *thread = id.known ? incident_find_thread(incident, id.value) : NULL;
    return thread && thread->stack.frames.count ? &thread->stack : NULL;
}

/* What starts a thread is library code that often has no name, and moves with every build. */
static void keep_named_steps(struct path *path) {
    size_t named = 0;
    while (named < path->count && path->steps[named].named)
        named++;
    path->count = named ? named : path->count;
}

/* Whichever thread is looked at first, the places where the cycle's threads wait are the same. */
static bool sign_cycle_of_locks(const struct signing *signing) {
    const struct blockage *blockage = &signing->incident->blockage;
    const char **places = (const char **)arena_alloc_array(signing->arena, blockage->waits.count, sizeof *places);
    size_t count = 0;
    for (size_t i = 0; places && i < blockage->waits.count; i++) {
        const struct stack *stack = stack_of_thread(signing->incident, blockage->waits.items[i].thread);
        struct path path = {0};
        if (stack)
            path_find(signing->arena, stack, signing->verdict->culprit, &path);
        keep_named_steps(&path);
        bool is_alone = blockage->waits.count == 1; /* then the bug lies in who calls it */
        if (path.count && !path.in_system)
            places[count++] = chain_text(signing->arena, &path, path.steps[0].named && !is_alone ? 1 : FRAMES_SIGNED);
    }
    if (count)
        signing->signature->text =
            arena_printf(signing->arena, "deadlock: %s", set_text(signing->arena, places, count, MOST_WAITS_SIGNED));
    return count > 0;
}

/* People paste the stack of a crash without the line that says so. It is then signed as it stands, and joined as a bad
 * access or an overflow would be. False if the thread waits, or the evidence is more than one stack. */
static bool sign_stack_alone(const struct signing *signing) {
    struct signature *signature = signing->signature;
    struct incident crash = *signing->incident;
    bool says_how = crash.thrown.type || crash.assertion.kind || !crash.is_fragment ||
                    (stack_roles(&crash.stack, 0, SIZE_MAX) & ROLE_FAILING);
    if (crash.from_dump || crash.code.known || crash.threads.count > 1 ||
        (crash.kind == INCIDENT_CRASH ? says_how || signing->verdict->cause > CAUSE_STACK_OVERFLOW ||
                                            signing->verdict->cause == CAUSE_HEAP_CORRUPTION
                                      : crash.kind != INCIDENT_SNAPSHOT || signing->verdict->cause > CAUSE_NONE))
        return false;
    crash.kind = INCIDENT_SNAPSHOT;
    const struct path *path = &signature->path;
    path_find(signing->arena, &crash.stack, NULL, &signature->path);
    if (!path->count || path->in_system || (path->roles & (ROLE_WAIT | ROLE_IDLE | ROLE_BREAK_IN)))
        return false;
    signature->unstated = true;
    bool ends_in_recursion = !path->entered && crash.stack.frames.count >= path->depth + FEWEST_TURNS * path->count;
    if (ends_in_recursion && sign_recursion(signing, incident_kind_name(crash.kind))) {
        signature->family = failure_word(FAILURE_STACK_OVERFLOW);
        signature->path.count = 0;
        return true;
    }
    const struct frame *top = &crash.stack.frames.items[0];
    crash.fault = (struct fault){.module = top->module, .offset = top->offset};
    signature->family = failure_word(FAILURE_BAD_ACCESS);
    signature->wanders = true;
    sign_place(&(struct signing){signing->arena, &crash, signing->verdict, signature}, incident_kind_name(crash.kind),
               FAILURE_UNSTATED, false);
    return true;
}

/* A wait for an unknown handle may be for the only other thread that runs the program's code, which then tells two
 * hangs apart. */
static void add_only_worker(const struct signing *signing) {
    const struct incident *incident = signing->incident;
    const struct wait *last = blockage_last_wait(&incident->blockage);
    const struct thread *only = NULL;
    size_t count = 0;
    for (size_t i = 0; last && last->resource.kind == RESOURCE_OBJECT && i < incident->threads.count; i++) {
        const struct thread *thread = &incident->threads.items[i];
        if (thread->id.value != last->thread.value && stack_own_code(&thread->stack) < thread->stack.frames.count) {
            only = thread;
            count++;
        }
    }
    struct path path = {0};
    if (count == 1 && incident->blockage.kind == BLOCKAGE_CHAIN &&
        last->thread.value == incident->threads.items[0].id.value)
        path_find(signing->arena, &only->stack, NULL, &path);
    if (path.count && path.steps[0].named && signing->signature->text) {
        signing->signature->text =
            arena_printf(signing->arena, "%s, beside %s", signing->signature->text, path.steps[0].label);
        signing->signature->path.count = signing->signature->anchor = 0;
        signing->signature->places = signing->signature->calls = NULL;
    }
}

/* Without a blocked thread, the first is the one that the user saw stuck. */
static void sign_hang(const struct signing *signing) {
    struct signature *signature = signing->signature;
    const struct incident *incident = signing->incident;
    const struct blockage *blockage = &incident->blockage;
    if (sign_stack_alone(signing))
        return;
    const struct stack *blocked =
        blockage->waits.count ? stack_of_thread(incident, blockage->waits.items[0].thread) : NULL;
    if (blockage->end.known && !optional_is(incident->thread, blockage->end.value))
        blocked = stack_of_thread(incident, blockage->end);
    else if (blockage->end.known)
        blocked = &incident->stack;
    if (blocked)
        signature->stack = blocked;
    else if (incident->threads.count && stack_first_caller(&incident->stack) == incident->stack.frames.count)
        signature->stack = &incident->threads.items[0].stack;
    enum cause cause = signing->verdict->cause;
    signature->family = cause > CAUSE_NONE ? cause_name(cause) : incident_kind_name(incident->kind);
    if (blockage->kind == BLOCKAGE_CYCLE && sign_cycle_of_locks(signing))
        return;
    path_find(signing->arena, signature->stack, signing->verdict->culprit, &signature->path);
    if (blockage->kind != BLOCKAGE_NONE)
        keep_named_steps(&signature->path);
    const char *other = incident->records.hang.waiting_on;
    sign_place(signing,
               other ? arena_printf(signing->arena, "%s on %s", signature->family,
                                    names_module(signing->arena, &(struct module){.name = other}))
                     : signature->family,
               FAILURE_UNSTATED, true);
    add_only_worker(signing);
}

static void sign_bugcheck(const struct signing *signing) {
    struct signature *signature = signing->signature;
    struct optional code = signing->incident->code;
    signature->family = "bugcheck";
    const char *title = code.known ? arena_printf(signing->arena, "bugcheck 0x%" PRIx64,
                                                  code.value & UINT32_MAX & ~(uint64_t)BUGCHECK_VARIANT)
                                   : signature->family;
    const struct module *culprit = signing->verdict->culprit;
    struct path *path = &signature->path;
    path_find(signing->arena, signature->stack, culprit, path);
    /* A watchdog's stack is not that of the driver that it caught. */
    const struct module *first = path->count ? signature->stack->frames.items[path->depth].module : NULL;
    if (culprit && !(first && module_names_agree(first->name, culprit->name)))
        path->count = 0;
    /* A kernel stack is full of leftovers, which differ from one stop to the next. */
    for (size_t i = 0; i < path->count; i++)
        if (path->steps[i].scanned)
            path->count = i;
    signature->wanders = true;
    sign_place(signing, title, FAILURE_UNSTATED, false);
}

/* Numbers stay in the DLL's name: msvcr100 and msvcr120 are missing for different reasons. */
static void sign_load_failure(const struct signing *signing) {
    struct arena *arena = signing->arena;
    struct signature *signature = signing->signature;
    const struct verdict *verdict = signing->verdict;
    const struct records *records = &signing->incident->records;
    const struct load_fault *fault = NULL;
    for (size_t i = 0; i < records->load_faults.count && !fault; i++) {
        const char *module = records->load_faults.items[i].module;
        if (module && (!verdict->culprit || module_names_agree(module, verdict->culprit->name)))
            fault = &records->load_faults.items[i];
    }
    signature->family = verdict->cause > CAUSE_NONE ? cause_name(verdict->cause) : "load-failure";
    const char *module = fault ? fault->module : NULL;
    if (verdict->culprit)
        module = verdict->culprit->name;
    if (!module) {
        signature->text = arena_printf(arena, "%s%s%s", signature->family,
                                       verdict->cause > CAUSE_NONE ? "" : code_text(signing), in_program(signing));
        signature->weak = true;
        return;
    }
    char key[MODULE_KEY_SIZE];
    module_key(module, key, sizeof key);
    const char *symbol = fault ? fault->symbol : NULL;
    signature->text =
        arena_printf(arena, "%s%s: %s%s%s", signature->family, verdict->culprit ? "" : in_program(signing), key,
                     symbol ? "!" : "", symbol ? symbol : "");
}

static void sign_service_failure(const struct signing *signing) {
    struct signature *signature = signing->signature;
    const struct incident *incident = signing->incident;
    const char *name = incident->records.service.name;
    signature->family = incident_kind_name(incident->kind);
    signature->weak = !name;
    const char *code =
        incident->code.known ? arena_printf(signing->arena, " %" PRIu64, incident->code.value & UINT32_MAX) : "";
    signature->text = arena_printf(
        signing->arena, "%s%s%s%s", signature->family, incident->code.value > UINT16_MAX ? code_text(signing) : code,
        name ? ": " : in_program(signing), name ? ascii_lower_copy(signing->arena, name) : "");
}

static void sign_hardware_error(const struct signing *signing) {
    const char *component = signing->incident->records.hardware.component;
    signing->signature->family = incident_kind_name(signing->incident->kind);
    signing->signature->text = arena_printf(signing->arena, "%s: %s", signing->signature->family,
                                            component ? ascii_lower_copy(signing->arena, component) : "unknown");
}

static void sign_device_failure(const struct signing *signing) {
    const struct module *culprit = signing->verdict->culprit;
    signing->signature->family = incident_kind_name(signing->incident->kind);
    signing->signature->weak = !culprit;
    signing->signature->text =
        arena_printf(signing->arena, "%s%s: %s", signing->signature->family, code_text(signing),
                     culprit ? names_module(signing->arena, culprit) : cause_name(signing->verdict->cause));
}

void signature_make(struct arena *arena, const struct incident *incident, const struct verdict *verdict,
                    struct signature *signature) {
    static void (*const signers[])(const struct signing *) = {
        [INCIDENT_SNAPSHOT] = sign_hang,
        [INCIDENT_CRASH] = sign_crash,
        [INCIDENT_HANG] = sign_hang,
        [INCIDENT_LOAD_FAILURE] = sign_load_failure,
        [INCIDENT_BUGCHECK] = sign_bugcheck,
        [INCIDENT_SERVICE_FAILURE] = sign_service_failure,
        [INCIDENT_HARDWARE_ERROR] = sign_hardware_error,
        [INCIDENT_DEVICE_FAILURE] = sign_device_failure,
    };
    *signature = (struct signature){.stack = &incident->stack};
    const struct signing signing = {arena, incident, verdict, signature};
    if (incident->kind == INCIDENT_CRASH && sign_stack_alone(&signing))
        return;
    *signature = (struct signature){.stack = &incident->stack};
    signers[verdict->cause == CAUSE_DEADLOCK ? INCIDENT_HANG : incident->kind](&signing);
}
