/* What a thread waits for, from the functions at the top of its stack and from their arguments. The outermost function
 * that is known says what kind of thing it is:
 *
 *     ntdll!NtWaitForSingleObject < kernelbase!WaitForSingleObject < app!pthread_mutex_lock < app!save      a mutex */
#include "enrich/waits.h"

#include "base/ascii.h"
#include "flow/expression.h"
#include "flow/held.h"

enum {
    MOST_LEVELS = 16,
    MOST_HANDLES = 64,
    LARGEST_FRAME = 0x10000,
};

static const uint32_t current_thread = 0xFFFFFFFE;

/* A known function that the thread is in. Either activation may be NULL. */
struct level {
    const struct wait_function *function;
    struct activation *callee;
    struct activation *caller;
    struct optional return_slot;
};

struct reading {
    struct enrichment *enrichment;
    const struct stack *stack;
    struct trace trace;
    struct stack traced; /* from the last frame that was guessed, up to the program's own */
    unsigned word;
    struct level levels[MOST_LEVELS]; /* innermost first */
    size_t count;
    const struct level *deciding;
};

struct optional wait_return_slot(const struct incident *incident, const struct frame *callee,
                                 const struct frame *frame) {
    if (!callee->registers || !frame->registers || frame->trust == TRUST_SCAN)
        return (struct optional){0};
    unsigned word = arch_pointer_size(incident->arch);
    uint64_t low = registers_sp(callee->registers).value;
    uint64_t high = registers_sp(frame->registers).value;
    for (uint64_t depth = word; depth <= high - low && depth <= LARGEST_FRAME; depth += word)
        if (optional_is(memory_number(&incident->memory, high - depth, word), frame->address.value))
            return optional_of(high - depth);
    return (struct optional){0};
}

/* On x64, unwind data shows where functions start, so that a doubtful name is another function's. */
static const struct wait_function *function_of(const struct incident *incident, const struct frame *frame) {
    bool may_be_right = frame->function_offset.value <= FARTHEST_BELIEVED_EXPORT &&
                        (!incident->from_dump || incident->arch == ARCH_X86 || frame->trust == TRUST_CONTEXT);
    return !frame->doubtful || may_be_right ? knowledge_wait_function(frame->function) : NULL;
}

static void add_level(struct reading *reading, struct level level) {
    if (level.function && level.function->action <= ACTION_TAKES && reading->count < MOST_LEVELS)
        reading->levels[reading->count++] = level;
}

static struct activation *activation_at(struct reading *reading, size_t depth) {
    for (size_t i = 0; i < reading->trace.count; i++)
        if (reading->trace.activations[i].frame == &reading->stack->frames.items[depth])
            return trace_activation(&reading->trace, i);
    return NULL;
}

static size_t real_frame(const struct stack *stack, size_t depth) {
    while (depth < stack->frames.count && stack->frames.items[depth].is_inline)
        depth++;
    return depth;
}

/* A function that ended in a jump has no frame, so the caller's code is asked what it called too. */
static void find_levels(struct reading *reading, size_t own) {
    const struct incident *incident = reading->enrichment->incident;
    const struct stack *stack = reading->stack;
    bool is_in_engine = false;
    for (size_t depth = 0; depth < own && depth < (size_t)4 * MOST_LEVELS; depth++) {
        const struct frame *frame = &stack->frames.items[depth];
        /* What the system called an engine for says nothing of the engine's wait. */
        if (is_in_engine && frame->module && frame->module->category == CATEGORY_SYSTEM && !frame_is_managed(frame))
            break;
        is_in_engine |= frame->module && frame->module->category == CATEGORY_ENGINE;
        struct level level = {.function = function_of(incident, frame)};
        size_t outer = real_frame(stack, depth + 1);
        if (frame->is_inline || outer == stack->frames.count) {
            add_level(reading, level);
            continue;
        }
        level.return_slot = wait_return_slot(incident, frame, &stack->frames.items[outer]);
        level.caller = activation_at(reading, outer);
        level.callee = level.function ? activation_at(reading, depth) : NULL;
        const struct wait_function *called =
            level.caller ? knowledge_wait_function(term_callee(level.caller, level.caller->now)) : NULL;
        if (called && called != level.function) {
            add_level(reading, (struct level){level.function, level.callee, .caller = NULL});
            level = (struct level){called, NULL, level.caller, level.return_slot};
        }
        add_level(reading, level);
    }
}

/* A message can lead into a loop of messages, a dialog box or a lock of the system's. */
static bool overrules(const struct wait_function *outer, const struct wait_function *inner) {
    if (inner->kind == RESOURCE_WORK)
        return outer->kind == RESOURCE_DIALOG || outer->kind == RESOURCE_CALL || outer->kind == RESOURCE_WORK ||
               outer->kind == RESOURCE_THREAD || resource_is_lock(outer->kind);
    if (inner->kind == RESOURCE_GIL || inner->kind == RESOURCE_DIALOG)
        return outer->kind == inner->kind;
    return outer->kind != RESOURCE_OBJECT || inner->kind == RESOURCE_OBJECT || (inner->traits & WAITING_INNER);
}

static struct term parameter_of(const struct reading *reading, const struct level *level, unsigned index) {
    return term_of_parameter(reading->word, index, level->function->traits & WAITING_METHOD);
}

static const struct term *argument_term(const struct reading *reading, const struct level *level, unsigned index) {
    struct term parameter = parameter_of(reading, level, index);
    return level->caller ? term_in_caller(level->caller, level->caller->now, &parameter) : NULL;
}

/* By the code where possible, since a function may use its arguments' slots for something else. */
static struct optional argument(struct reading *reading, const struct level *level, unsigned index) {
    if (index == NO_ARGUMENT)
        return (struct optional){0};
    struct term parameter = parameter_of(reading, level, index);
    const struct term *term = argument_term(reading, level, index);
    struct optional value = term && term->kind != TERM_LOAD ? term_value(level->caller, term) : (struct optional){0};
    if (!value.known && level->callee) {
        struct activation alone = *level->callee;
        alone.is_called_directly = false;
        value = term_value(&alone, &parameter);
    }
    if (!value.known && term)
        value = term_value(level->caller, term);
    if (!value.known && level->return_slot.known && parameter.place.kind == PLACE_SLOT &&
        reading->enrichment->incident->arch == ARCH_X86)
        value = process_pointer(reading->enrichment->process, SPACE_SAVED,
                                level->return_slot.value + (uint64_t)parameter.place.slot.offset);
    return value;
}

static bool is_alike(const struct reading *reading, const struct level *level) {
    return level <= reading->deciding && level->function->kind == reading->deciding->function->kind;
}

static enum wait_limit find_limit(struct reading *reading) {
    enum wait_limit limit = reading->deciding->function->traits & WAITING_INNER ? WAIT_MAY_BE_TIMED : WAIT_ENDLESS;
    for (const struct level *level = reading->levels + reading->count; level-- > reading->levels;) {
        if (!is_alike(reading, level))
            continue;
        struct optional milliseconds = argument(reading, level, level->function->timeout);
        if (milliseconds.known || (level->function->traits & WAITING_TIMED))
            return (uint32_t)milliseconds.value == UINT32_MAX ? WAIT_ENDLESS : WAIT_TIMED;
        if (level->function->timeout != NO_ARGUMENT)
            limit = WAIT_MAY_BE_TIMED;
    }
    return limit;
}

static const struct handle *find_handle(const struct incident *incident, uint64_t value) {
    for (size_t i = 0; i < incident->handles.count; i++)
        if (incident->handles.items[i].value == value)
            return &incident->handles.items[i];
    return NULL;
}

static void take_handle(const struct incident *incident, const struct handle *handle, struct resource *resource) {
    static const struct {
        char type[sizeof "Semaphore"];
        enum resource_kind kind;
    } kinds[] = {{"Mutant", RESOURCE_KERNEL_MUTEX}, {"Event", RESOURCE_EVENT},     {"Semaphore", RESOURCE_SEMAPHORE},
                 {"Thread", RESOURCE_THREAD},       {"Process", RESOURCE_PROCESS}, {"Timer", RESOURCE_TIMER}};
    for (size_t i = 0; i < COUNT_OF(kinds) && resource->kind == RESOURCE_OBJECT; i++)
        if (ascii_equal(handle->type, kinds[i].type))
            resource->kind = kinds[i].kind;
    resource->object_name = handle->name && *handle->name ? handle->name : NULL;
    resource->owner = handle->thread;
    if (incident->process_id.known && !optional_is(handle->process, incident->process_id.value))
        resource->process = handle->process;
}

/* Of several handles that are all needed, one that a live thread holds up. Its place in the array. */
static struct optional choose_handle(struct reading *reading, const struct level *level, struct optional array,
                                     struct optional waiter) {
    const struct incident *incident = reading->enrichment->incident;
    uint32_t count = (uint32_t)argument(reading, level, level->function->count).value;
    if (count == 1 || !array.known)
        return array;
    if (count > MOST_HANDLES || !(uint32_t)argument(reading, level, level->function->all).value)
        return (struct optional){0};
    for (uint64_t place = array.value; count--; place += reading->word) {
        const struct handle *handle = find_handle(incident, memory_number(&incident->memory, place, 4).value);
        if (handle && handle->thread.known && handle->thread.value != waiter.value &&
            incident_find_thread(incident, handle->thread.value))
            return optional_of(place);
    }
    return (struct optional){0};
}

static const char *name_at(struct reading *reading, struct optional address) {
    return address.known ? wait_name_object(reading->enrichment, reading->stack, address.value) : NULL;
}

/* A handle goes by the variable that it was read from, here or in a caller that passed it on. */
static const char *name_handle(struct reading *reading, const struct level *level) {
    struct activation *caller = level->caller;
    if (!caller || module_is_messenger(caller->frame->module))
        return NULL;
    const struct term *term = argument_term(reading, level, level->function->object);
    const char *name = term && term->kind == TERM_LOAD ? name_at(reading, term_value(caller, term->address)) : NULL;
    if (!name)
        name = expression_of_place(caller, caller->now, place_of_argument(caller, caller->now, level->function->object))
                   .text;
    return name;
}

/* Without the system's word, the function that made a handle or releases it shows its type. */
static enum resource_kind kind_by_code(struct reading *reading, const struct level *level) {
    const struct term *term =
        level->function->count == NO_ARGUMENT ? argument_term(reading, level, level->function->object) : NULL;
    const struct wait_function *maker = term && term->kind == TERM_RESULT && term->operation->flow == FLOW_CALL
                                            ? knowledge_wait_function(term_callee(level->caller, term->operation))
                                            : NULL;
    if (maker && maker->action == ACTION_MAKES)
        return maker->kind;
    return term && held_is_released(level->caller, term) ? RESOURCE_KERNEL_MUTEX : RESOURCE_OBJECT;
}

static void read_handle(struct reading *reading, const struct level *level, struct wait *wait) {
    const struct incident *incident = reading->enrichment->incident;
    struct resource *resource = &wait->resource;
    struct optional value = argument(reading, level, level->function->object);
    bool is_array = level->function->count != NO_ARGUMENT;
    if (is_array) {
        value = choose_handle(reading, level, value, wait->thread);
        resource->name = resource->name || level != reading->deciding ? resource->name : name_at(reading, value);
        value = value.known ? memory_number(&incident->memory, value.value, 4) : value;
    } else if (level == reading->deciding) {
        resource->name = name_handle(reading, level);
    }
    resource->address = (struct optional){(uint32_t)value.value, value.known};
    const struct handle *handle =
        value.known && resource->kind != RESOURCE_MESSAGE ? find_handle(incident, resource->address.value) : NULL;
    if (resource->address.value == current_thread && resource->kind == RESOURCE_OBJECT)
        *resource = (struct resource){RESOURCE_THREAD, resource->address, .owner = wait->thread};
    else if (handle)
        take_handle(incident, handle, resource);
    else if (resource->kind == RESOURCE_OBJECT && level == reading->deciding)
        resource->kind = kind_by_code(reading, level);
}

static void read_object(struct reading *reading, struct wait *wait, struct wait_call *call) {
    struct resource *resource = &wait->resource;
    bool is_join = resource->kind == RESOURCE_THREAD || resource->kind == RESOURCE_PROCESS;
    for (const struct level *level = reading->deciding + 1; level-- > reading->levels;) {
        const struct wait_function *function = level->function;
        bool is_handle = function->traits & WAITING_HANDLE;
        if (!is_alike(reading, level) && !(is_join && function->kind == RESOURCE_OBJECT))
            continue;
        call->records_owner |= (function->traits & WAITING_OWNER) != 0;
        if (!call->freed.known)
            call->freed = argument(reading, level, function->frees);
        if (resource->address.known || function->object == NO_ARGUMENT)
            continue;
        if (is_handle) {
            read_handle(reading, level, wait);
            continue;
        }
        struct optional address = argument(reading, level, function->object);
        resource->name = resource->name ? resource->name : name_at(reading, address);
        resource->address = is_join ? resource->address : address;
    }
}

bool wait_read_call(struct enrichment *enrichment, const struct stack *stack, bool reads_code, struct wait *wait,
                    struct wait_call *call) {
    struct reading reading = {enrichment, stack, .word = arch_pointer_size(enrichment->incident->arch)};
    size_t own = stack_own_code(stack);
    size_t first = 0;
    for (size_t i = 1; i <= real_frame(stack, own) && i < stack->frames.count; i++)
        first = stack->frames.items[i].trust == TRUST_SCAN ? i : first;
    if (reads_code && own < stack->frames.count)
        reading.traced = stack_part(stack, first, stack->frames.count - first);
    trace_start(&reading.trace, enrichment->process, &reading.traced);
    wait->is_inferred = first != 0;
    if (!stack->lacks_top)
        find_levels(&reading, own);
    for (const struct level *level = reading.levels; level < reading.levels + reading.count; level++)
        if (!reading.deciding || overrules(level->function, reading.deciding->function))
            reading.deciding = level;
    if (reading.deciding) {
        wait->resource.kind = reading.deciding->function->kind;
        wait->limit = find_limit(&reading);
        if (reads_code)
            read_object(&reading, wait, call);
    }
    trace_deinit(&reading.trace);
    return reading.deciding != NULL;
}
