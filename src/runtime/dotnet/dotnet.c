/* .NET's row of the runtime table. Its state is NULL where the runtime's structures cannot be read. */
#include "runtime/runtimes.h"

#include "knowledge/knowledge.h"
#include "model/failure.h"
#include "runtime/dotnet/dotnet.h"

enum {
    MOST_STEPS = 4000000,
    FRAMEWORK = 4,
    FIRST_CORE_MINOR = 700, /* .NET Core 3 calls itself 4.700 */
};

static bool attach(struct process *process, void **state) {
    struct module *engine = runtime_module(process, TRAIT_DOTNET, NULL);
    struct dotnet *dotnet = engine ? ARENA_NEW(process->arena, struct dotnet) : NULL;
    if (!dotnet)
        return true;
    if (!engine->version.value)
        (void)process_image(process, engine); /* which has it too */
    unsigned major = (uint16_t)(engine->version.value >> 48);
    unsigned minor = (uint16_t)(engine->version.value >> 32);
    *dotnet = (struct dotnet){.process = process, .engine = engine, .steps_left = MOST_STEPS};
    if (!layout_choose(&dotnet->layout, process, &dotnet_layouts, major,
                       major == FRAMEWORK && minor < FIRST_CORE_MINOR ? 0 : minor)) {
        layout_note_unknown(process, engine);
        return true;
    }
    dotnet_read_descriptor(dotnet);
    *state = dotnet;
    return true;
}

static bool find_failure(struct process *process, void *state, const struct thread *thread,
                         struct exception *exception) {
    (void)process;
    struct optional hresult = state ? dotnet_unhandled_exception(state, thread) : (struct optional){0};
    if (hresult.known)
        *exception = (struct exception){
            .code = optional_of(EXCEPTION_DOTNET), .parameters = {hresult.value}, .parameter_count = 1};
    else if (state && dotnet_is_failing_fast(state, thread))
        exception->code = optional_of(DOTNET_FAIL_FAST);
    return exception->code.known;
}

/* The runtime turns the processor's faults in managed code into exceptions, but may not have made the object yet. */
static bool read_fault(struct dotnet *dotnet, struct thrown *thrown) {
    struct process *process = dotnet->process;
    const struct incident *incident = process->incident;
    struct frame frame = {.address = incident->fault.address, .trust = TRUST_CONTEXT};
    incident_place_frame(incident, &frame);
    if (!dotnet_name_frame(process, dotnet, &frame, false))
        return false;
    if (dotnet_read_exception(dotnet, (struct optional){0}, thrown))
        return true;
    if (!incident->fault.target.known || incident->fault.target.value >= NULL_REGION)
        return false;
    *thrown = (struct thrown){.type = "System.NullReferenceException"};
    ARRAY_APPEND(process->arena, &thrown->stack.frames, frame);
    for (size_t i = 1; i < incident->stack.frames.count; i++)
        if (incident->stack.frames.items[i].runtime == RUNTIME_DOTNET &&
            incident->stack.frames.items[i].address.value != frame.address.value)
            ARRAY_APPEND(process->arena, &thrown->stack.frames, incident->stack.frames.items[i]);
    return true;
}

/* .NET raises a managed exception as a native one, whose first parameter is its HRESULT. */
static bool read_thrown(struct process *process, void *state, struct thrown *thrown) {
    const struct incident *incident = process->incident;
    const struct exception *exception = incident_windows_exception(incident);
    const struct thread *thread =
        incident->thread.known ? incident_find_thread(incident, incident->thread.value) : NULL;
    if (thrown->method.assembly) {
        dotnet_name_reported_method(process, thrown);
        return true;
    }
    if (state && thread && optional_is(incident->code, DOTNET_FAIL_FAST)) {
        thrown->message = dotnet_fail_fast_message(state, thread);
        return true;
    }
    if (!exception || (exception->code.value != EXCEPTION_DOTNET && exception->code.value != EXCEPTION_DOTNET_OLD))
        return state && failure_is_hardware(failure_of_incident(incident)) && read_fault(state, thrown);
    struct optional hresult = {exception->parameters[0] & UINT32_MAX, exception->parameters[0] >> 31 & 1};
    if (!(state && dotnet_read_exception(state, hresult, thrown)) && hresult.known)
        thrown->hresult = hresult;
    return true;
}

const struct runtime_reader runtime_dotnet = {
    .attach = attach,
    .find_jit_function = dotnet_find_jit_function,
    .name_frame = dotnet_name_frame,
    .find_failure = find_failure,
    .read_thrown = read_thrown,
    .read_wait = dotnet_read_wait,
};
