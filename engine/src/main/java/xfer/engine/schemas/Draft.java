package xfer.engine.schemas;

import java.util.List;
import xfer.api.schema.Blueprint;

/**
 * The tables that a load has to make.
 *
 * @param omissions what the source has, and they lack
 * @param replica whether they are exactly the source's
 */
public record Draft(Blueprint blueprint, List<String> omissions, boolean replica) {
    public static final Draft NONE = new Draft(Blueprint.NONE, List.of(), false);
}
