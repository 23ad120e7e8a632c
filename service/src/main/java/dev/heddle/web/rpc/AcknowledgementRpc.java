package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.protobuf.Empty;
import dev.heddle.api.v1.Acknowledgement;
import dev.heddle.api.v1.AcknowledgementServiceGrpc.AcknowledgementServiceImplBase;
import dev.heddle.api.v1.CreateAcknowledgementRequest;
import dev.heddle.api.v1.DeleteAcknowledgementRequest;
import dev.heddle.api.v1.GetAcknowledgementRequest;
import dev.heddle.api.v1.ListAcknowledgementsRequest;
import dev.heddle.api.v1.ListAcknowledgementsResponse;
import dev.heddle.policy.audit.ChangeOptions;
import io.grpc.stub.StreamObserver;
import org.springframework.stereotype.Component;

/** The problems that an operator knows of. */
@Component
final class AcknowledgementRpc extends AcknowledgementServiceImplBase {
    private static final String COLLECTION = "acknowledgements";

    private final Views views;

    AcknowledgementRpc(Views views) {
        this.views = views;
    }

    @Override
    public void createAcknowledgement(CreateAcknowledgementRequest request, StreamObserver<Acknowledgement> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), "");
        AcknowledgementMessages messages = new AcknowledgementMessages(view);
        var wanted = messages.read(request.getAcknowledgement());
        CoveredProblems covered = new CoveredProblems(view, views.healthWatch(view.subnet()), wanted);
        var made = Errors.checking(
                "acknowledgement", () -> view.subnet().acknowledgements().add(wanted, options));
        reply(
                caller,
                messages.message(made).toBuilder()
                        .setCoveredProblemCount(covered.count())
                        .addAllCoveredProblems(covered.first())
                        .build());
    }

    @Override
    public void getAcknowledgement(GetAcknowledgementRequest request, StreamObserver<Acknowledgement> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), COLLECTION);
        AcknowledgementMessages messages = new AcknowledgementMessages(views.of(name));
        reply(caller, messages.message(messages.find(name)));
    }

    @Override
    public void listAcknowledgements(
            ListAcknowledgementsRequest request, StreamObserver<ListAcknowledgementsResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        var all = view.subnet().acknowledgements().known();
        reply(
                caller,
                Page.ofKeys(request, all, known -> known.revision())
                        .into(ListAcknowledgementsResponse.newBuilder(), new AcknowledgementMessages(view)::message)
                        .build());
    }

    @Override
    public void deleteAcknowledgement(DeleteAcknowledgementRequest request, StreamObserver<Empty> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), COLLECTION);
        View view = views.of(name);
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), request.getEtag());
        var known = new AcknowledgementMessages(view).find(name);
        AcknowledgementMessages.requireMeantWhole(known, request.getEtag());
        Errors.checking("name", () -> view.subnet().acknowledgements().remove(known.id(), options));
        reply(caller, Empty.getDefaultInstance());
    }
}
