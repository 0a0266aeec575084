import eu.fbk.rdfpro.RDFHandlers;
import eu.fbk.rdfpro.RDFProcessors;
import eu.fbk.rdfpro.RDFSources;

/** Runs a pipeline on RDFpro's library. Its own launcher is not in rdfpro-core. */
public class RunRdfpro {
  public static void main(String[] steps) throws Exception {
    RDFProcessors.parse(true, steps).apply(RDFSources.NIL, RDFHandlers.NIL, 1);
    System.exit(0);
  }
}
