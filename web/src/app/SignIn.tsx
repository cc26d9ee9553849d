import { type ReactNode, useState } from "react";
import { signIn, useSession } from "../session/session";
import { Button } from "../ui/Button";
import { CardScreen } from "../ui/CardScreen";
import { Form, type FormField } from "../ui/Form";

const NAME: FormField = { name: "name", label: "Name", isRequired: true, autoComplete: "username" };
const PASSWORD: FormField = { name: "password", label: "Password", type: "password", isRequired: true };
const TOKEN: FormField = { name: "token", label: "Token", type: "password", isRequired: true };

export function SignIn(): ReactNode {
  const { invitation, fault, linkFault } = useSession();
  const [usesToken, setUsesToken] = useState(Boolean(fault));
  if (invitation)
    return (
      <CardScreen title={invitation.name ? "Set a new password" : "Create your account"}>
        <Form
          fields={[
            { ...NAME, value: invitation.name ?? "", hint: "Your colleagues see it on your commits." },
            { ...PASSWORD, autoComplete: "new-password", hint: "At least 10 characters." },
          ]}
          action="Continue"
          submit={(values) => signIn({ ...values, invitation: invitation.secret })}
        />
      </CardScreen>
    );
  return (
    <CardScreen title="Sign in">
      <Form
        key={String(usesToken)}
        fields={
          usesToken
            ? [{ ...TOKEN, hint: "The server prints an administrator's token when it first starts." }]
            : [NAME, { ...PASSWORD, autoComplete: "current-password" }]
        }
        fault={usesToken ? fault : linkFault}
        action="Sign in"
        submit={signIn}
      >
        <Button look="quiet" onClick={() => setUsesToken(!usesToken)}>
          {usesToken ? "Use a password" : "Use a token"}
        </Button>
      </Form>
    </CardScreen>
  );
}
