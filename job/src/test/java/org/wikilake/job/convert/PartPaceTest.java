package org.wikilake.job.convert;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PartPaceTest {
    /** The blocks after which a writer ends its parts, if blocks vary in size around a mean. */
    private static List<Integer> ends(int blocksPerPart, Random random) {
        PartPace pace = new PartPace();
        List<Integer> ends = new ArrayList<>();
        double fill = 0;
        for (int block = 1; block <= 40 * blocksPerPart; block++) {
            fill += 2 * random.nextDouble() / blocksPerPart;
            if (pace.endsPart(fill)) {
                assertThat(fill).isBetween(0.5, 1.02);
                ends.add(block);
                fill = 0;
                pace.startPart();
            }
        }
        return ends;
    }

    @Test
    void writersThatFillAtAboutTheSameRateMostlyEndTogether() {
        int together = 0;
        int parts = 0;
        for (int blocksPerPart = 1500; blocksPerPart < 3000; blocksPerPart += 75) {
            List<Integer> first = ends(blocksPerPart, new Random(1));
            parts += first.size();
            first.retainAll(ends(blocksPerPart, new Random(2)));
            together += first.size();
        }

        assertThat(together).isGreaterThan(parts * 85 / 100);
    }
}
