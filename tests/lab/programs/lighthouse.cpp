// Threads that use the standard library's locks soundly, in ways that could be taken for a deadlock; and some that do
// not.
#include "lab.h"

#include <atomic>
#include <chrono>
#include <cstring>
#include <functional>
#include <future>
#include <mutex>
#include <shared_mutex>
#include <thread>

static std::atomic<int> arrived;
static std::atomic<bool> has_stepped;
std::mutex lamp, horn, rungs[4];
std::recursive_mutex door;
std::shared_mutex logbook;

static NOINLINE void meet(int count) {
    for (arrived++; arrived < count;)
        Sleep(1);
}

// Holds `held`, and works for an hour.
static NOINLINE void keep(std::mutex *held) {
    std::lock_guard<std::mutex> guard(*held);
    meet(3);
    std::this_thread::sleep_for(std::chrono::hours(1)); // @keep
}

// The same, where its code does not show that it holds it.
static NOINLINE void hand_on(std::mutex *held) {
    if (held->try_lock())
        meet(3);
    std::this_thread::sleep_for(std::chrono::hours(1));
}

static NOINLINE void want_lamp() {
    meet(3);
    std::lock_guard<std::mutex> guard(lamp);
}

// Each of these has had the lamp and given it up, and then waits for it again, which the keeper holds.
static NOINLINE void unlocked_early() {
    std::unique_lock<std::mutex> lock(lamp);
    lock.unlock();
    arrived++;
    want_lamp();
}

NOINLINE void let_go(std::unique_lock<std::mutex> lock) {
    lock.unlock();
}

static NOINLINE void handed_over() {
    std::unique_lock<std::mutex> lock(lamp);
    let_go(std::move(lock));
    arrived++;
    want_lamp();
}

static NOINLINE void unlock_lamp() {
    lamp.unlock();
}

static NOINLINE void unlocked_by_callback() {
    lamp.lock();
    (*static_cast<std::function<void()> *>(lab_opaque(new std::function<void()>(unlock_lamp))))();
    arrived++;
    want_lamp();
    KEEP_FRAME();
}

static NOINLINE void unlocked_by_another() {
    lamp.lock();
    std::thread(unlock_lamp).join();
    arrived++;
    want_lamp();
    KEEP_FRAME();
}

static NOINLINE void deferred() {
    std::unique_lock<std::mutex> lock(lamp, std::defer_lock);
    arrived++;
    want_lamp();
}

// It holds one rung, and waits for the next.
static NOINLINE void climbing() {
    rungs[0].lock();
    arrived++;
    meet(3);
    for (volatile int rung = 1; rung < 4; rung++) {
        rungs[rung].lock();
        rungs[rung - 1].unlock();
    }
}

// Each holds one rung, moves the pointer by which it took that, and waits for the keeper's.
std::mutex *foothold = &rungs[1];

struct Climber {
    std::mutex *rung;
    NOINLINE void grip() {
        rung->lock();
        KEEP_FRAME();
    }
    NOINLINE void step() {
        rung++;
    }
};

static NOINLINE void step_up() {
    foothold++;
}

static NOINLINE void moved_global() {
    foothold->lock();
    step_up();
    arrived++;
    meet(3);
    foothold->lock();
    KEEP_FRAME();
}

static NOINLINE void hold_foothold() {
    foothold->lock();
    arrived++;
    while (!has_stepped)
        Sleep(1);
    horn.lock();
    KEEP_FRAME();
}

// The first thread seems to hold the rung that the keeper has, since this one has moved the pointer.
static NOINLINE void moved_by_another() {
    horn.lock();
    std::thread(hold_foothold).detach();
    while (arrived < 2)
        Sleep(1);
    step_up();
    has_stepped = true;
    meet(3);
    rungs[2].lock();
    KEEP_FRAME();
}

NOINLINE void climb_on(Climber *climber) {
    climber->step();
    arrived++;
    meet(3);
    climber->grip();
    KEEP_FRAME();
}

static NOINLINE void moved_member() {
    Climber climber = {&rungs[1]};
    climber.grip();
    climb_on(&climber);
    KEEP_FRAME();
}

static NOINLINE void awaited() {
    std::lock_guard<std::mutex> guard(lamp);
    arrived += 2;
    auto result = std::async(std::launch::async, want_lamp);
    lab_ready();
    result.get();
}

static NOINLINE void upgrading() {
    std::shared_lock<std::shared_mutex> reading(logbook);
    lab_ready();
    std::unique_lock<std::shared_mutex> writing(logbook); // @upgrading
}

static NOINLINE void sound_horn() {
    std::lock_guard<std::mutex> guard(horn);
    meet(2);
    std::lock_guard<std::recursive_mutex> open(door);
}

static NOINLINE void crossed() {
    std::lock_guard<std::recursive_mutex> once(door), twice(door);
    auto result = std::async(std::launch::async, sound_horn);
    meet(2);
    lab_ready();
    std::lock_guard<std::mutex> guard(horn);
}

int main(int, char **arguments) {
#define SCENARIO(name)                                                                                                 \
    { #name, name }
    static const struct {
        const char *name;
        void (*run)();
    } scenarios[] = {SCENARIO(unlocked_early),      SCENARIO(handed_over), SCENARIO(unlocked_by_callback),
                     SCENARIO(unlocked_by_another), SCENARIO(deferred),    SCENARIO(climbing),
                     SCENARIO(upgrading),           SCENARIO(crossed),     SCENARIO(moved_global),
                     SCENARIO(moved_member),        SCENARIO(awaited),     SCENARIO(moved_by_another)};
    for (const auto &scenario : scenarios) {
        if (strcmp(scenario.name, arguments[1]) != 0)
            continue;
        std::thread(scenario.run).detach();
        if (scenario.run == upgrading || scenario.run == crossed || scenario.run == awaited)
            Sleep(INFINITE);
        while (!arrived)
            Sleep(1);
        bool climbs = scenario.run == climbing || scenario.run == moved_global || scenario.run == moved_member ||
                      scenario.run == moved_by_another;
        std::thread(scenario.run == moved_by_another ? hand_on : keep, climbs ? &rungs[2] : &lamp).detach();
        while (arrived < 3)
            Sleep(1);
        lab_ready();
        Sleep(INFINITE);
    }
}
