package io.duckula.ops.web.components;

import org.apache.tapestry5.ioc.annotations.Inject;
import org.apache.tapestry5.services.AssetSource;

/** Draws the elements that have {@code data-chart}. */
@SuppressWarnings("NullAway.Init") // Tapestry sets the fields.
public class ChartScripts {
    private static final String UPLOT = "META-INF/resources/webjars/uplot/1.6.30/dist/";

    @Inject
    private AssetSource assets;

    /** A template's {@code asset:} would log an error for any file outside META-INF/assets. */
    public String library(String file) {
        return assets.getClasspathAsset(UPLOT + file).toClientURL();
    }
}
