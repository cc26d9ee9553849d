/* Time and threads on Windows. */
#include "hosts/platform.h"

#include "base/maths.h"

#include <math.h>
#include <process.h>
#include <windows.h>

/* As on Linux. It is only reserved until it is used. */
enum { STACK_SIZE = 8 << 20 };

double bl_clock(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (double)count.QuadPart / (double)rate.QuadPart;
}

void bl_sleep(double seconds) {
    Sleep((DWORD)(fmax(seconds, 0) * 1000));
}

static unsigned __stdcall run_thread(void *context) {
    bl_thread *thread = context;
    thread->run(thread->context);
    return 0;
}

bool bl_thread_start(bl_thread *thread, void (*run)(void *context), void *context) {
    *thread = (bl_thread){.run = run, .context = context};
    thread->handle =
        (HANDLE)_beginthreadex(NULL, STACK_SIZE, run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->is_started = thread->handle != NULL;
}

void bl_thread_join(bl_thread *thread) {
    if (thread->is_started) {
        WaitForSingleObject(thread->handle, INFINITE);
        CloseHandle(thread->handle);
    }
    thread->is_started = false;
}

/* A lock and a condition are each one pointer, which starts as NULL and needs no ending. */

void bl_monitor_start(bl_monitor *monitor) {
    *monitor = (bl_monitor){0};
}

void bl_monitor_end(bl_monitor *monitor) {
    (void)monitor;
}

void bl_monitor_enter(bl_monitor *monitor) {
    AcquireSRWLockExclusive((SRWLOCK *)&monitor->mutex);
}

void bl_monitor_leave(bl_monitor *monitor) {
    ReleaseSRWLockExclusive((SRWLOCK *)&monitor->mutex);
}

void bl_monitor_wait(bl_monitor *monitor, double deadline) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&monitor->condition, (SRWLOCK *)&monitor->mutex,
                              (DWORD)ceil(bl_clamp(deadline - bl_clock(), 0, 3600) * 1000), 0);
}

void bl_monitor_notify(bl_monitor *monitor) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)&monitor->condition);
}
