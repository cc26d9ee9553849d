#include "support/budgets.h"

#include <stdio.h>
#include <stdlib.h>

bl_budgets *bl_budgets_create(const bl_caps *caps) {
    bl_budgets *budgets = calloc(1, sizeof *budgets);
    if (!budgets)
        return NULL;
    bl_memory_budget_start(&budgets->work, "max-work-mib", (size_t)caps->work_mebibytes << 20, true);
    bl_memory_budget_start(&budgets->game_work, "max-game-work-mib", (size_t)caps->game_work_mebibytes << 20, true);
    bl_memory_budget_start(&budgets->previews, "max-previews-mib", (size_t)caps->preview_mebibytes << 20, false);
    budgets->game_transfers.size = caps->game_transfer_mebibytes << 20;
    budgets->game_scratch.size = caps->game_scratch_mebibytes << 20;
    budgets->live_games.size = budgets->live_editors.size = (caps->live_mebibytes << 20) / 2;
    budgets->live_games.most_each = caps->token_mebibytes << 20;
    return budgets;
}

void bl_budgets_destroy(bl_budgets *budgets) {
    if (!budgets)
        return;
    bl_memory_budget_end(&budgets->work);
    bl_memory_budget_end(&budgets->game_work);
    bl_memory_budget_end(&budgets->previews);
    free(budgets);
}

enum { SIZE, USED, REFUSALS, PEAK, WAITING, FIGURES, METERED_BUDGETS = 3 };

typedef struct row {
    const char *name;
    double figures[FIGURES];
} row;

static row row_of_memory(const char *name, bl_memory_budget *budget) {
    bl_memory_use use = bl_memory_budget_use(budget);
    return (row){name, {(double)budget->size, (double)use.bytes, (double)use.refusals, (double)use.peak, use.waiting}};
}

static row row_of_quota(const char *name, const bl_quota *quota) {
    return (row){name, {(double)quota->size, (double)atomic_load(&quota->used), (double)atomic_load(&quota->refusals)}};
}

void bl_budgets_write_metrics(bl_budgets *budgets, bl_buffer *out) {
    static const char *const metrics[FIGURES][2] = {
        {"backlot_budget_size_bytes", "The size of each budget."},
        {"backlot_budget_used_bytes", "How much of it is taken."},
        {"backlot_budget_refusals_total", "Requests and messages that it had no room for."},
        {"backlot_budget_peak_bytes", "The most that was ever taken."},
        {"backlot_budget_waiting_requests", "Requests that wait for it."},
    };
    const row rows[] = {
        row_of_memory("work", &budgets->work),
        row_of_memory("game-work", &budgets->game_work),
        row_of_memory("previews", &budgets->previews),
        row_of_quota("game-transfers", &budgets->game_transfers),
        row_of_quota("game-scratch", &budgets->game_scratch),
        row_of_quota("live-games", &budgets->live_games),
        row_of_quota("live-editors", &budgets->live_editors),
    };
    for (int figure = 0; figure < FIGURES; figure++) {
        bl_metric_start(out, metrics[figure][0], metrics[figure][1]);
        for (int i = 0; i < (figure < PEAK ? BL_COUNT(rows) : METERED_BUDGETS); i++) {
            char labels[48];
            snprintf(labels, sizeof labels, "{budget=\"%s\"}", rows[i].name);
            bl_metric_add(out, metrics[figure][0], labels, rows[i].figures[figure]);
        }
    }
    bl_metric_write(out, "backlot_live_games_refused_total", "WebSockets refused because a game token had its share.",
                    (double)atomic_load(&budgets->game_sockets.refusals));
    bl_metric_write(out, "backlot_live_games_cut_off_total", "Games closed for their rate or their memory.",
                    (double)atomic_load(&budgets->games_cut_off));
    bl_metric_write(out, "backlot_live_games_slowed_total", "Times that a game was not read, for its token's rate.",
                    (double)atomic_load(&budgets->games_slowed));
}
