import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.carrot2.attrs.Attrs;
import org.carrot2.clustering.Cluster;
import org.carrot2.clustering.ClusteringAlgorithm;
import org.carrot2.clustering.kmeans.BisectingKMeansClusteringAlgorithm;
import org.carrot2.clustering.lingo.LingoClusteringAlgorithm;
import org.carrot2.clustering.stc.STCClusteringAlgorithm;
import org.carrot2.language.DefaultDictionaryImpl;

/**
 * Carrot2's own classes as a client and as an oracle. Each mode reads JSON and writes JSON.
 *
 * <p>`StrictClient call URL` sends documents with every attribute of each algorithm, and reads the
 * replies with Jackson's defaults, which refuse an unknown key. `StrictClient filter` says which
 * labels each dictionary rejects.
 */
public class StrictClient {
  record Timings(long clusteringTimeMillis, long requestHandlingTimeMillis) {}

  record Clusters(List<Cluster<Integer>> clusters, Timings serviceInfo) {}

  record Template(String algorithm, String language) {}

  record Components(Map<String, List<String>> algorithms, Map<String, Template> templates) {}

  enum ErrorType {
    BAD_REQUEST,
    LICENSING,
    UNHANDLED_ERROR
  }

  record Failure(ErrorType type, String message) {}

  record Trial(List<Map<String, List<String>>> dictionaries, List<String> labels) {}

  static final ObjectMapper JSON = new ObjectMapper();
  static final HttpClient HTTP = HttpClient.newHttpClient();

  public static void main(String[] arguments) throws Exception {
    Object outcome =
        arguments[0].equals("call")
            ? call(arguments[1], JSON.readValue(System.in, List.class))
            : rejected(JSON.readValue(System.in, Trial.class));
    System.out.writeBytes(JSON.writeValueAsBytes(outcome));
    System.out.flush();
  }

  static Map<String, Object> call(String url, List<?> documents) throws Exception {
    var filtered = new STCClusteringAlgorithm();
    var dictionary = new DefaultDictionaryImpl();
    dictionary.regexp.set("(?i)solar|panels");
    filtered.dictionaries.labelFilters.set(List.of(dictionary));

    var replies = new LinkedHashMap<String, Object>();
    replies.put("list", send(url + "/service/list", null, Components.class));
    replies.put("STC", cluster(url, "STC", new STCClusteringAlgorithm(), documents));
    replies.put("filtered", cluster(url, "STC", filtered, documents));
    replies.put("Lingo", cluster(url, "Lingo", new LingoClusteringAlgorithm(), documents));
    var kmeans = new BisectingKMeansClusteringAlgorithm();
    kmeans.clusterCount.set(3);
    replies.put("k-means", cluster(url, "Bisecting K-Means", kmeans, documents));
    replies.put("error", send(url + "/service/cluster", Map.of("language", "None"), Failure.class));
    return replies;
  }

  static Clusters cluster(String url, String name, ClusteringAlgorithm algorithm, List<?> documents)
      throws Exception {
    var parameters = Attrs.extract(algorithm);
    var body =
        Map.of(
            "language", "English", "algorithm", name, "parameters", parameters, "documents", documents);
    return send(url + "/service/cluster?serviceInfo=yes", body, Clusters.class);
  }

  static <T> T send(String url, Object body, Class<T> kind) throws Exception {
    var request = HttpRequest.newBuilder(URI.create(url));
    if (body != null) {
      request.POST(HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)));
    }
    String reply = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()).body();
    try {
      return JSON.readValue(reply, kind);
    } catch (Exception error) {
      throw new IllegalStateException(reply, error);
    }
  }

  static List<List<String>> rejected(Trial trial) {
    var rejected = new ArrayList<List<String>>();
    for (var entries : trial.dictionaries()) {
      var dictionary = new DefaultDictionaryImpl();
      dictionary.exact.set(entries.getOrDefault("exact", List.of()).toArray(String[]::new));
      dictionary.glob.set(entries.getOrDefault("glob", List.of()).toArray(String[]::new));
      dictionary.regexp.set(entries.getOrDefault("regexp", List.of()).toArray(String[]::new));
      var passes = dictionary.compileLabelFilter();
      rejected.add(trial.labels().stream().filter(label -> !passes.test(label)).toList());
    }
    return rejected;
  }
}
