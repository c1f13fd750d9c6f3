#include "os/process_windows.h"

#include "os/wide_windows.h"

#include <psapi.h>
#include <stdlib.h>
#include <wchar.h>
#include <winternl.h>

enum {
    LONGEST_PATH = 32768,
    TICKS_PER_MILLISECOND = 10000,
    PROCESS_HANDLE_TRACING = 32, /* a PROCESSINFOCLASS. This and the structures are those of ntddk.h */
    TRACE_SLOTS = 16384,
    TRAP_FLAG = 0x100,

    PROCESS_MACHINE_TYPE_INFO = 9,  /* a PROCESS_INFORMATION_CLASS of Windows 11 */
    STRICT_HANDLE_CHECK_POLICY = 3, /* two of PROCESS_MITIGATION_POLICY, whose lowest bit says that they are on */
    USER_SHADOW_STACK_POLICY = 15,
    PEB_GLOBAL_FLAGS = 0xBC,
    FLG_APPLICATION_VERIFIER = 0x100,
    FLG_ENABLE_CLOSE_EXCEPTIONS = 0x400000,
    FLG_ENABLE_HANDLE_EXCEPTIONS = 0x40000000,
};

static const LONG status_info_length_mismatch = (LONG)0xC0000004;

/* All registers but the debug registers. */
static const DWORD all_of_wow64_context = WOW64_CONTEXT_i386 | 0x2F;
static const DWORD all_of_context = CONTEXT_AMD64 | 0xF;

struct tracing_enable {
    ULONG Flags;
    ULONG TotalSlots;
};

struct tracing_entry {
    HANDLE Handle;
    HANDLE UniqueProcess;
    HANDLE UniqueThread;
    ULONG Type;
    PVOID Stacks[DEBUG_TRACED_FRAMES];
};

struct tracing_query {
    HANDLE Handle; /* NULL asks for all */
    ULONG TotalTraces;
    struct tracing_entry HandleTrace[];
};

process_any_fn process_system_function(const wchar_t *dll, const char *name) {
    HMODULE module = GetModuleHandleW(dll);
    return module ? (process_any_fn)GetProcAddress(module, name) : NULL;
}

bool process_is_under_wine(void) {
    return process_system_function(L"ntdll.dll", "wine_get_version") != NULL;
}

static bool search(const wchar_t *folders, const wchar_t *name, wchar_t *found) {
    static const wchar_t *const extensions[] = {L".exe", L".com", L".bat", L".cmd"};
    for (size_t i = 0; i < ARRAYSIZE(extensions); i++) {
        DWORD length = SearchPathW(folders, name, extensions[i], LONGEST_PATH, found, NULL);
        if (length && length < LONGEST_PATH && !(GetFileAttributesW(found) & FILE_ATTRIBUTE_DIRECTORY))
            return true;
    }
    return false;
}

/* CreateProcess by itself would look in inquest's own folder first. */
static const char *find_program(struct arena *arena, const char *word) {
    wchar_t *name = wide_from_utf8(word);
    wchar_t *with_extension = wide_from_utf8(arena_printf(arena, "%s.exe", word));
    wchar_t *folders = calloc(2 * (size_t)LONGEST_PATH, sizeof *folders);
    const char *path = NULL;
    if (name && with_extension && folders) {
        wchar_t *found = folders + LONGEST_PATH;
        wmemcpy(folders, L".;", 3);
        GetEnvironmentVariableW(L"PATH", folders + 2, LONGEST_PATH - 2);
        if (search(folders, name, found) || search(folders, with_extension, found))
            path = wide_to_utf8(arena, found);
    }
    free(name);
    free(with_extension);
    free(folders);
    return path;
}

/* GetVersionEx tells a program without a manifest that it runs on Windows 8. */
static void describe_system(struct arena *arena, struct debug_system *system) {
    SYSTEM_INFO info;
    GetNativeSystemInfo(&info);
    OSVERSIONINFOEXW version = {.dwOSVersionInfoSize = sizeof version};
    LONG(WINAPI * get_version)
    (OSVERSIONINFOEXW *) = (LONG(WINAPI *)(OSVERSIONINFOEXW *))process_system_function(L"ntdll.dll", "RtlGetVersion");
    if (get_version)
        get_version(&version);
    wchar_t windows[MAX_PATH + 1] = L"";
    wchar_t temporary[MAX_PATH + 1] = L"";
    GetSystemWindowsDirectoryW(windows, ARRAYSIZE(windows));
    GetTempPathW(ARRAYSIZE(temporary), temporary);
    *system = (struct debug_system){.cpu_level = info.wProcessorLevel,
                                    .cpu_revision = info.wProcessorRevision,
                                    .cpu_count = info.dwNumberOfProcessors,
                                    .product_type = version.wProductType,
                                    .major = version.dwMajorVersion,
                                    .minor = version.dwMinorVersion,
                                    .build = version.dwBuildNumber,
                                    .service_pack = wide_to_utf8(arena, version.szCSDVersion),
                                    .windows_folder = wide_to_utf8(arena, windows),
                                    .temporary_folder = wide_to_utf8(arena, temporary),
                                    .is_wine = process_is_under_wine()};
}

/* IsWow64Process is false for x86 code on ARM64, and neither it nor its successor tells x64 from ARM64 code there. */
void process_describe_machine(HANDLE process, struct debug_event *event) {
    typedef BOOL(WINAPI * machines_fn)(HANDLE, USHORT *, USHORT *);
    typedef BOOL(WINAPI * information_fn)(HANDLE, int, void *, DWORD);
    machines_fn machines = (machines_fn)process_system_function(L"kernel32.dll", "IsWow64Process2");
    information_fn information = (information_fn)process_system_function(L"kernel32.dll", "GetProcessInformation");
    USHORT guest = IMAGE_FILE_MACHINE_UNKNOWN;
    USHORT host = IMAGE_FILE_MACHINE_UNKNOWN;
    USHORT own[4] = {0}; /* PROCESS_MACHINE_INFORMATION */
    BOOL is_wow64 = FALSE;
    if (!machines || !machines(process, &guest, &host))
        IsWow64Process(process, &is_wow64);
    event->is_32_bit = is_wow64 || guest != IMAGE_FILE_MACHINE_UNKNOWN;
    event->on_arm = host == IMAGE_FILE_MACHINE_ARM64;
    if (event->on_arm && !event->is_32_bit && information)
        information(process, PROCESS_MACHINE_TYPE_INFO, own, sizeof own);
    event->is_arm = event->on_arm && guest != IMAGE_FILE_MACHINE_I386 && own[0] != IMAGE_FILE_MACHINE_AMD64;
}

static bool break_in(void *process) {
    return DebugBreakProcess(process);
}

static void terminate(void *process, uint32_t exit_code) {
    TerminateProcess(process, exit_code);
}

static bool read_memory(void *process, uint64_t address, void *bytes, size_t size) {
    SIZE_T done = 0;
    return ReadProcessMemory(process, process_pointer_to(address), bytes, size, &done) && done == size;
}

/* WriteProcessMemory lifts the protection of code by itself. */
static bool patch_code(void *process, uint64_t address, uint8_t byte) {
    if (!WriteProcessMemory(process, process_pointer_to(address), &byte, 1, NULL))
        return false;
    FlushInstructionCache(process, process_pointer_to(address), 1);
    return true;
}

static bool patch_data(void *process, uint64_t address, const void *bytes, size_t size) {
    DWORD protection = 0;
    if (!VirtualProtectEx(process, process_pointer_to(address), size, PAGE_READWRITE, &protection))
        return false;
    bool written = WriteProcessMemory(process, process_pointer_to(address), bytes, size, NULL);
    VirtualProtectEx(process, process_pointer_to(address), size, protection, &protection);
    return written;
}

static bool query_region(void *process, uint64_t address, struct debug_region *region) {
    MEMORY_BASIC_INFORMATION info;
    if (VirtualQueryEx(process, process_pointer_to(address), &info, sizeof info) != sizeof info)
        return false;
    *region = (struct debug_region){.address = (uintptr_t)info.BaseAddress,
                                    .size = info.RegionSize,
                                    .allocation_base = (uintptr_t)info.AllocationBase,
                                    .allocation_protect = info.AllocationProtect,
                                    .state = info.State,
                                    .protect = info.Protect,
                                    .type = info.Type};
    return true;
}

static uint64_t ticks_of(FILETIME time) {
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

static struct debug_usage usage_of(HANDLE handle,
                                   BOOL(WINAPI *get_times)(HANDLE, FILETIME *, FILETIME *, FILETIME *, FILETIME *)) {
    FILETIME created, ended, kernel, user;
    if (!get_times(handle, &created, &ended, &kernel, &user))
        return (struct debug_usage){0};
    return (struct debug_usage){.created = ticks_of(created),
                                .user_ms = ticks_of(user) / TICKS_PER_MILLISECOND,
                                .kernel_ms = ticks_of(kernel) / TICKS_PER_MILLISECOND};
}

static struct debug_usage process_usage(void *process) {
    struct debug_usage usage = usage_of(process, GetProcessTimes);
    PROCESS_MEMORY_COUNTERS counters = {.cb = sizeof counters};
    if (K32GetProcessMemoryInfo(process, &counters, sizeof counters))
        usage.private_bytes = counters.PagefileUsage;
    DWORD handles = 0;
    if (GetProcessHandleCount(process, &handles))
        usage.handle_count = handles;
    MEMORYSTATUSEX system = {.dwLength = sizeof system};
    if (GlobalMemoryStatusEx(&system))
        usage.commit_left = system.ullAvailPageFile;
    return usage;
}

static struct debug_usage thread_usage(void *thread) {
    return usage_of(thread, GetThreadTimes);
}

typedef LONG(WINAPI *set_information_fn)(HANDLE, int, void *, ULONG);
typedef LONG(WINAPI *query_information_fn)(HANDLE, int, void *, ULONG, ULONG *);

/* A length of zero turns it off. */
static bool trace_handles(void *process, bool on) {
    set_information_fn set = (set_information_fn)process_system_function(L"ntdll.dll", "NtSetInformationProcess");
    struct tracing_enable enable = {.TotalSlots = TRACE_SLOTS};
    return set && set(process, PROCESS_HANDLE_TRACING, on ? &enable : NULL, on ? sizeof enable : 0) >= 0;
}

static void read_handle_trace(void *process, struct arena *arena, struct debug_handle_trace *trace) {
    query_information_fn query =
        (query_information_fn)process_system_function(L"ntdll.dll", "NtQueryInformationProcess");
    const ULONG size = sizeof(struct tracing_query) + (TRACE_SLOTS + 1) * sizeof(struct tracing_entry);
    struct tracing_query *result = calloc(1, size);
    bool answered = result && query && query(process, PROCESS_HANDLE_TRACING, result, size, NULL) >= 0;
    for (size_t i = 0; answered && i < result->TotalTraces && i < TRACE_SLOTS; i++) {
        const struct tracing_entry *entry = &result->HandleTrace[i];
        struct debug_handle_operation operation = {
            .handle = (uintptr_t)entry->Handle, .thread_id = HandleToULong(entry->UniqueThread), .type = entry->Type};
        for (size_t depth = 0; depth < DEBUG_TRACED_FRAMES; depth++)
            operation.frames[depth] = (uintptr_t)entry->Stacks[depth];
        ARRAY_APPEND(arena, &trace->operations, operation);
    }
    free(result);
}

static bool has_policy(void *process, int policy) {
    typedef BOOL(WINAPI * policy_fn)(HANDLE, int, void *, SIZE_T);
    policy_fn get = (policy_fn)process_system_function(L"kernel32.dll", "GetProcessMitigationPolicy");
    DWORD flags = 0;
    return get && get(process, policy, &flags, sizeof flags) && (flags & 1);
}

/* GFlags has two switches for that. Application Verifier's check of handles turns their tracing on, and a query of the
 * trace fails where it is off. */
static bool flags_check_handles(void *process) {
    query_information_fn query =
        (query_information_fn)process_system_function(L"ntdll.dll", "NtQueryInformationProcess");
    PROCESS_BASIC_INFORMATION basic;
    struct tracing_query none = {0};
    DWORD flags = 0;
    if (!query || query(process, ProcessBasicInformation, &basic, sizeof basic, NULL) < 0 ||
        !read_memory(process, (uintptr_t)basic.PebBaseAddress + PEB_GLOBAL_FLAGS, &flags, sizeof flags))
        return false;
    LONG traced =
        flags & FLG_APPLICATION_VERIFIER ? query(process, PROCESS_HANDLE_TRACING, &none, sizeof none, NULL) : -1;
    return (flags & (FLG_ENABLE_CLOSE_EXCEPTIONS | FLG_ENABLE_HANDLE_EXCEPTIONS)) || traced >= 0 ||
           traced == status_info_length_mismatch;
}

static unsigned policies(void *process) {
    bool strict = has_policy(process, STRICT_HANDLE_CHECK_POLICY) || flags_check_handles(process);
    return (strict ? DEBUG_STRICT_HANDLES : 0U) |
           (has_policy(process, USER_SHADOW_STACK_POLICY) ? DEBUG_SHADOW_STACK : 0U);
}

static struct slice copy_of(struct arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc(arena, size);
    return copy ? slice_make(memcpy(copy, bytes, size), size) : (struct slice){0};
}

static struct slice read_context(void *thread, bool is_32_bit, struct arena *arena) {
    WOW64_CONTEXT narrow = {.ContextFlags = all_of_wow64_context};
    CONTEXT native = {.ContextFlags = all_of_context};
    if (is_32_bit)
        return Wow64GetThreadContext(thread, &narrow) ? copy_of(arena, &narrow, sizeof narrow) : (struct slice){0};
    return GetThreadContext(thread, &native) ? copy_of(arena, &native, sizeof native) : (struct slice){0};
}

static bool set_instruction(void *thread, bool is_32_bit, uint64_t address, bool step) {
    WOW64_CONTEXT narrow = {.ContextFlags = WOW64_CONTEXT_CONTROL};
    CONTEXT native = {.ContextFlags = CONTEXT_CONTROL};
    if (!(is_32_bit ? Wow64GetThreadContext(thread, &narrow) : GetThreadContext(thread, &native)))
        return false;
    narrow.Eip = (DWORD)address;
    narrow.EFlags |= step ? TRAP_FLAG : 0;
    native.Rip = address;
    native.EFlags |= step ? TRAP_FLAG : 0;
    return is_32_bit ? Wow64SetThreadContext(thread, &narrow) : SetThreadContext(thread, &native);
}

static bool set_call(void *process, void *thread, bool is_32_bit, struct debug_call call) {
    WOW64_CONTEXT narrow = {.ContextFlags = WOW64_CONTEXT_CONTROL};
    CONTEXT native = {.ContextFlags = CONTEXT_FULL};
    uint64_t top = is_32_bit ? call.argument << 32 | call.return_address : call.return_address;
    if (!(is_32_bit ? Wow64GetThreadContext(thread, &narrow) : GetThreadContext(thread, &native)) ||
        !WriteProcessMemory(process, process_pointer_to(call.sp), &top, sizeof top, NULL))
        return false;
    narrow.Eip = (DWORD)call.function;
    narrow.Esp = (DWORD)call.sp;
    native.Rip = call.function;
    native.Rsp = call.sp;
    native.Rcx = call.argument;
    return is_32_bit ? Wow64SetThreadContext(thread, &narrow) : SetThreadContext(thread, &native);
}

static bool pause_thread(void *thread, bool paused) {
    return (paused ? SuspendThread(thread) : ResumeThread(thread)) != (DWORD)-1;
}

/* Since Windows 10 1607, and at first only in this DLL. */
static const char *thread_name(void *thread, struct arena *arena) {
    HRESULT(WINAPI * describe)
    (HANDLE, wchar_t **) =
        (HRESULT(WINAPI *)(HANDLE, wchar_t **))process_system_function(L"kernelbase.dll", "GetThreadDescription");
    wchar_t *description = NULL;
    if (!describe || FAILED(describe(thread, &description)) || !description)
        return NULL;
    const char *name = *description ? wide_to_utf8(arena, description) : NULL;
    LocalFree(description);
    return name;
}

void process_fill_calls(struct debugger *debugger) {
    debugger->code_page = GetACP();
    debugger->find_program = find_program;
    debugger->describe_system = describe_system;
    debugger->terminate = terminate;
    debugger->break_in = break_in;
    debugger->policies = policies;
    debugger->read = read_memory;
    debugger->patch_code = patch_code;
    debugger->patch_data = patch_data;
    debugger->list_objects = process_list_objects;
    debugger->ask_wait = process_ask_wait;
    debugger->region = query_region;
    debugger->process_usage = process_usage;
    debugger->trace_handles = trace_handles;
    debugger->read_handle_trace = read_handle_trace;
    debugger->context = read_context;
    debugger->set_instruction = set_instruction;
    debugger->call = set_call;
    debugger->pause = pause_thread;
    debugger->thread_usage = thread_usage;
    debugger->thread_name = thread_name;
}
