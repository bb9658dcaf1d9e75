#include "common/interrupt.h"

#include <stddef.h>

static const int SIGNALS[INTERRUPT_KINDS] = {SIGINT, SIGTERM, SIGHUP};

// A handler has no other place to leave word.
static _Atomic int noted;

static void note(int number) {
    noted = noted ? noted : number;
}

InterruptActions interrupt_catch(void) {
    InterruptActions actions;
    struct sigaction noting = {.sa_handler = note, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < INTERRUPT_KINDS; i++) {
        sigaction(SIGNALS[i], NULL, &actions.earlier[i]);
        if (SIGNALS[i] != SIGHUP || actions.earlier[i].sa_handler != SIG_IGN) {
            sigaction(SIGNALS[i], &noting, NULL);
        }
    }
    return actions;
}

void interrupt_restore(const InterruptActions *actions) {
    for (size_t i = 0; i < INTERRUPT_KINDS; i++) {
        sigaction(SIGNALS[i], &actions->earlier[i], NULL);
    }
}

int interrupt_signal(void) {
    return noted;
}
