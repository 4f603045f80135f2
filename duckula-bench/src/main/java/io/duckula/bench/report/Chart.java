package io.duckula.bench.report;

import java.util.List;
import java.util.Locale;

/** Draws panels of horizontal bars, two abreast, as SVG. It brings its own background, so it reads on dark pages too. */
final class Chart {
    private static final int MARGIN = 20;
    private static final int PANEL_WIDTH = 440;
    private static final int LABEL_WIDTH = 140;
    private static final int LONGEST_BAR = 215;
    private static final int HEADING_HEIGHT = 42;
    private static final int BAR_PITCH = 22;

    private final StringBuilder shapes = new StringBuilder();

    private Chart() {}

    static String svg(List<Panel> panels) {
        Chart chart = new Chart();
        int top = MARGIN;
        for (int i = 0; i < panels.size(); i += 2) {
            int bottom = chart.draw(panels.get(i), MARGIN, top);
            if (i + 1 < panels.size()) {
                bottom = Math.max(bottom, chart.draw(panels.get(i + 1), MARGIN + PANEL_WIDTH, top));
            }
            top = bottom + MARGIN;
        }
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" \
                font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1f2328" role="img">
                <title>The results of duckula's benchmark</title>
                <rect width="%1$s" height="%2$s" fill="#ffffff"/>
                %3$s</svg>
                """.formatted(2 * (MARGIN + PANEL_WIDTH), top, chart.shapes);
    }

    /** Returns where the panel ends. */
    private int draw(Panel panel, int left, int top) {
        text(left, top + 14, "font-size=\"14\" font-weight=\"bold\"", panel.title());
        text(left, top + 31, "fill=\"#59636e\"", panel.unit());
        double largest =
                panel.bars().stream().mapToDouble(Panel.Bar::value).max().orElse(1);
        int y = top + HEADING_HEIGHT;
        for (Panel.Bar bar : panel.bars()) {
            int length = (int) Math.max(1, Math.round(LONGEST_BAR * bar.value() / largest));
            String weight = "font-weight=\"" + (bar.side() == Panel.Side.DUCKULA ? "bold" : "normal") + "\"";
            text(left + LABEL_WIDTH - 8, y + 12, weight + " text-anchor=\"end\"", bar.label());
            shapes.append(String.format(
                    Locale.ROOT,
                    "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"16\" fill=\"%s\"/>\n",
                    left + LABEL_WIDTH,
                    y,
                    length,
                    colour(bar.side())));
            text(left + LABEL_WIDTH + length + 6, y + 12, weight, Figures.of(bar.value()));
            y += BAR_PITCH;
        }
        return y;
    }

    private void text(int x, int y, String attributes, String content) {
        String escaped = content.replace("&", "&amp;").replace("<", "&lt;");
        shapes.append("<text x=\"" + x + "\" y=\"" + y + "\" " + attributes + ">" + escaped + "</text>\n");
    }

    private static String colour(Panel.Side side) {
        return switch (side) {
            case DUCKULA -> "#0969da";
            case PEER -> "#818b98";
            case LIMIT -> "#d1d9e0";
        };
    }
}
