package org.wikilake.cli.embedded;

import java.io.IOException;
import java.util.function.BiConsumer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.jspecify.annotations.Nullable;
import org.wikilake.cli.terminal.StatusLine;
import org.wikilake.cli.terminal.Terminal;
import org.wikilake.format.WikilakeException;
import org.wikilake.job.RunOptions;
import org.wikilake.job.follow.FollowJob;
import org.wikilake.job.follow.FollowMetrics;

/** Runs {@code follow} on the embedded cluster until it is done or interrupted, and stops it with a savepoint. */
public record FollowRun(
        FollowJob job, RunOptions options, Terminal terminal, BiConsumer<LiveMetrics, StatusLine> progress) {
    /** Flink refuses a savepoint until it has heard that every task is running. */
    private static final int STOP_ATTEMPTS = 20;

    private static final int REMOTE_RESTARTS = 10;

    /** For RocksDB's buffers and cache. An entity's state is a few dozen bytes, and the operating system caches too. */
    private static final MemorySize STATE_MEMORY = MemorySize.ofMebiBytes(32);

    private record Ending(LiveMetrics metrics, @Nullable String savepoint) {}

    /** Returns the metrics as they stood at the end. */
    public LiveMetrics run() throws IOException {
        try (Workspace workspace = Workspace.lock(job.store());
                StatusLine status = new StatusLine(terminal);
                Warnings unused = new Warnings(status)) {
            FollowState state = new FollowState(job.store());
            Ending ending = run(workspace, state, status, StopSignal.install());
            // Only with the cluster closed: until then, Flink is deleting checkpoints in the same folders.
            if (ending.savepoint != null) {
                state.keepOnly(ending.savepoint);
            }
            return ending.metrics;
        }
    }

    private Ending run(Workspace workspace, FollowState state, StatusLine status, StopSignal stop) throws IOException {
        Configuration defaults = defaults();
        boolean restores = state.configure(defaults);
        try (EmbeddedCluster cluster =
                new EmbeddedCluster(workspace, options.configure(defaults, FollowJob.CHECKPOINT_INTERVAL))) {
            LiveMetrics metrics = cluster.metrics();
            try {
                RunningJob running = cluster.submit("wikilake follow", job::addWithoutFinishing);
                cluster.dashboardNote().ifPresent(status::note);
                return new Ending(metrics, follow(running, metrics, state, status, stop));
            } catch (WikilakeException e) {
                boolean hasRecovered =
                        metrics.values(FollowMetrics.PHASE).findAny().isPresent();
                if (!restores || hasRecovered) {
                    throw e;
                }
                status.note("The saved state cannot be restored, so it is rebuilt from the dataset. " + e.getMessage());
            }
        }
        state.discard();
        return run(workspace, state, status, stop);
    }

    /** Returns the savepoint, if the job got far enough to need one. */
    private @Nullable String follow(
            RunningJob running, LiveMetrics metrics, FollowState state, StatusLine status, StopSignal stop)
            throws IOException {
        while (metrics.sum(FollowMetrics.PHASE) != FollowMetrics.DONE && !stop.isRequested()) {
            running.await(StatusLine.REFRESH);
            progress.accept(metrics, status);
        }
        if (metrics.sum(FollowMetrics.PHASE) == 0) {
            // It has not started, so there is nothing to commit.
            return null;
        }
        if (stop.isRequested()) {
            status.note("Committing what is done. Interrupt again to stop at once.");
        }
        return stopWithSavepoint(running, state);
    }

    private static String stopWithSavepoint(RunningJob running, FollowState state) {
        for (int attempt = 1; ; attempt++) {
            try {
                return running.stopWithSavepoint(state.folder());
            } catch (WikilakeException e) {
                if (running.await(StatusLine.REFRESH) || attempt == STOP_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private Configuration defaults() {
        Configuration settings = EmbeddedCluster.defaults();
        settings.set(CoreOptions.DEFAULT_PARALLELISM, 1);
        settings.set(TaskManagerOptions.MANAGED_MEMORY_SIZE, STATE_MEMORY);
        // The job rides out the wiki's failures itself, so only a remote dataset gives cause to restart.
        boolean restarts = job.store().localFolder() == null;
        settings.set(RestartStrategyOptions.RESTART_STRATEGY, restarts ? "exponential-delay" : "none");
        settings.set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, REMOTE_RESTARTS);
        return settings;
    }
}
