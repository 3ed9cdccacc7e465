package org.wikilake.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times whole processes on one dump, in interleaved rounds, and prints the medians as a Markdown table. */
@Command(
        name = "bench/run",
        mixinStandardHelpOptions = true,
        description = "Time wikilake and its baselines on a dump.")
public final class Benchmark implements Callable<Integer> {
    @Parameters(paramLabel = "DUMP", description = "One entity a line, plain or compressed.")
    private Path dump;

    @Option(names = "--peer", paramLabel = "SCRIPT", description = "duckdb-peer, to run with the python3 on the PATH.")
    private @Nullable Path peer;

    @Option(names = "--only", paramLabel = "REGEX", description = "Run only the cases whose whole name matches.")
    private Pattern only = Pattern.compile(".*");

    @Option(names = "--rounds", paramLabel = "N", description = "Default: 3.")
    private int rounds = 3;

    @Option(
            names = "--work",
            paramLabel = "FOLDER",
            description = "Where to keep copies of the dump for the next run. Default: a temporary folder.")
    private @Nullable Path work;

    @Option(names = "--jmh", description = "Time the inner loops on the start of the dump instead.")
    private boolean jmh;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, RunnerException {
        if (jmh) {
            new Runner(new OptionsBuilder()
                            .include(InnerLoops.class.getName())
                            .param("dump", dump.toString())
                            .build())
                    .run();
            return 0;
        }
        Path folder = work == null ? Files.createTempDirectory("wikilake-bench") : Files.createDirectories(work);
        try (Workload workload = new Workload(dump.toAbsolutePath(), folder.toAbsolutePath())) {
            // First, so that no timed run has to prepare the launcher.
            long jsonBytes = workload.jsonBytes();
            print(measure(new Cases(workload, peer).matching(only), workload), jsonBytes);
        } finally {
            if (work == null) {
                FileUtils.deleteDirectory(folder.toFile());
            }
        }
        return 0;
    }

    private Map<Case, List<Measurement>> measure(List<Case> cases, Workload workload)
            throws IOException, InterruptedException {
        Map<Case, List<Measurement>> results = new LinkedHashMap<>();
        for (int round = 1; round <= rounds; round++) {
            for (Case each : cases) {
                Measurement measurement = Measurement.of(each, workload);
                System.err.printf(Locale.ROOT, "round %d: %s: %.2f s%n", round, each.name(), measurement.seconds());
                results.computeIfAbsent(each, unused -> new ArrayList<>()).add(measurement);
            }
        }
        return results;
    }

    private static void print(Map<Case, List<Measurement>> results, long jsonBytes) {
        System.out.println("| case | seconds | MB/s | CPU seconds | cores busy | GC share | peak MB | output MB |");
        System.out.println("|---|--:|--:|--:|--:|--:|--:|--:|");
        results.forEach((each, runs) -> {
            double seconds = median(runs, Measurement::seconds);
            System.out.println(String.join(
                    " | ",
                    "| " + each.name(),
                    cell("%.2f", seconds),
                    cell("%.0f", each.readsAll() ? jsonBytes / 1e6 / seconds : Double.NaN),
                    cell("%.1f", median(runs, Measurement::cpuSeconds)),
                    cell("%.2f", median(runs, run -> run.cpuSeconds() / run.seconds())),
                    cell("%.1f%%", median(runs, run -> 100 * run.gcSeconds() / run.cpuSeconds())),
                    cell("%.0f", median(runs, Measurement::peakBytes) / 1e6),
                    cell("%.1f", median(runs, Measurement::outputBytes) / 1e6) + " |"));
        });
    }

    private static double median(List<Measurement> runs, ToDoubleFunction<Measurement> figure) {
        return runs.stream().mapToDouble(figure).sorted().toArray()[runs.size() / 2];
    }

    private static String cell(String format, double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
    }
}
