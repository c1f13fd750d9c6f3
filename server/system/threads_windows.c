#include "system/threads.h"

#include "base/pool.h"

#include <stdlib.h>
#include <windows.h>

/* Zeroes are the initial state of both. */
struct lock {
    SRWLOCK mutex;
    CONDITION_VARIABLE condition;
};

struct lock *lock_create(void) {
    return must(calloc(1, sizeof(struct lock)));
}

void lock_enter(struct lock *lock) {
    AcquireSRWLockExclusive(&lock->mutex);
}

void lock_leave(struct lock *lock) {
    ReleaseSRWLockExclusive(&lock->mutex);
}

void lock_wait(struct lock *lock, unsigned milliseconds) {
    SleepConditionVariableSRW(&lock->condition, &lock->mutex, milliseconds, 0);
}

void lock_wake_all(struct lock *lock) {
    WakeAllConditionVariable(&lock->condition);
}

struct start {
    void (*work)(void *argument);
    void *argument;
};

static DWORD WINAPI run(void *given) {
    struct start start = *(struct start *)given;
    free(given);
    start.work(start.argument);
    return 0;
}

void thread_start(void (*work)(void *argument), void *argument) {
    struct start *start = must(malloc(sizeof *start));
    *start = (struct start){work, argument};
    CloseHandle(must(CreateThread(NULL, 0, run, start, 0, NULL)));
}

/* Every thread gets the stack that the program was linked with. */
bool thread_run_with_room(void (*work)(void *argument), void *argument) {
    work(argument);
    return true;
}

void thread_sleep(unsigned milliseconds) {
    Sleep(milliseconds);
}

size_t thread_processors(void) {
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

static const int64_t milliseconds_before_1970 = 11644473600000;

static int64_t time_of(FILETIME ticks) {
    return (int64_t)(((uint64_t)ticks.dwHighDateTime << 32 | ticks.dwLowDateTime) / 10000) - milliseconds_before_1970;
}

int64_t time_now(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return time_of(now);
}

/* The C library's own calendar ends in the year 3000. */
bool time_split(int64_t time, struct tm *parts) {
    uint64_t ticks = (uint64_t)(time + milliseconds_before_1970) * 10000;
    SYSTEMTIME at = {0};
    bool is_valid = FileTimeToSystemTime(&(FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)}, &at);
    *parts = (struct tm){.tm_year = at.wYear - 1900,
                         .tm_mon = at.wMonth - 1,
                         .tm_mday = at.wDay,
                         .tm_hour = at.wHour,
                         .tm_min = at.wMinute,
                         .tm_sec = at.wSecond};
    return is_valid;
}

int64_t time_of_date(int year, int month, int day) {
    FILETIME ticks = {0};
    (void)SystemTimeToFileTime(&(SYSTEMTIME){.wYear = (WORD)year, .wMonth = (WORD)month, .wDay = (WORD)day}, &ticks);
    return time_of(ticks);
}

int64_t time_steady(void) {
    return (int64_t)GetTickCount64();
}
