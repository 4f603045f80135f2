package io.duckula.plugin;

import java.util.List;

record UnownedFence(String job) implements Fence {
    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public long epoch() {
        return NO_EPOCH;
    }

    @Override
    public void confirm() {}

    @Override
    public long establish(Sessions sessions) {
        sessions.register(job);
        sessions.end(List.of());
        return NO_EPOCH;
    }
}
