package xfer.engine.schemas;

import java.util.List;
import xfer.api.schema.Blueprint;

/**
 * The tables that a load has to make or change.
 *
 * @param alterations the statements that change those that exist
 * @param omissions what the source has, and they lack
 * @param replica whether they are exactly the source's
 */
public record Draft(List<String> alterations, Blueprint blueprint, List<String> omissions, boolean replica) {
    public static final Draft NONE = new Draft(List.of(), Blueprint.NONE, List.of(), false);
}
