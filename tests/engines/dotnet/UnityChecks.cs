// The Unity components, on the stand-in. A mirrored model's matrices must be the pose's, with the mirror on each side.
using System;
using System.Linq;
using System.Numerics;
using Backlot;
using Backlot.Unity;
using U = UnityEngine;

static partial class Checks
{
    static bool AreClose(Matrix4x4 a, Matrix4x4 b) =>
        new[] { Vector3.Zero, Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ }
            .All(point => Vector3.Distance(Vector3.Transform(point, a), Vector3.Transform(point, b)) < 1e-3);

    static void UnityComponents()
    {
        foreach (Mirror mirror in new[] { Mirror.X, Mirror.Z }) DriveTransforms(mirror);
    }

    static void UnityOnline()
    {
        U.Debug.isDebugBuild = true;
        U.Application.persistentDataPath = Environment.GetEnvironmentVariable("CACHE");
        var link = new BacklotLink { project = "demo" };
        var hero = new BacklotCharacter { link = link, graph = "fighter" };
        link.Message("OnEnable")();
        Action frame = hero.Message("Update") + link.Message("Update") + hero.Message("LateUpdate");
        for (; hero.Character == null; System.Threading.Thread.Sleep(1)) frame();
        Expect(link.Link.IsConnected && hero.Character.Rig.Joints.Count > 50, "it starts once the server's files are in");
        link.Message("OnDisable")();
    }

    static void DriveTransforms(Mirror mirror)
    {
        Matrix4x4 flip = mirror == Mirror.X ? Matrix4x4.CreateScale(-1, 1, 1) : Matrix4x4.CreateScale(1, 1, -1);
        var link = new BacklotLink { bundle = new U.TextAsset { bytes = Bundle }, project = "demo", url = "not:an address" };
        var hero = new BacklotCharacter { link = link, graph = "travelling", mirror = mirror };
        link.Message("OnEnable")(); // It would throw if a release build looked at the address.
        hero.Started += started => started.Equip("sword");
        hero.Message("Update")();
        Character character = hero.Character;

        Rig rig = character.Rig;
        U.Transform[] joints = rig.Joints.Select(name => new U.Transform { name = name }).ToArray();
        for (int i = joints.Length - 1; i >= 0; i--) joints[i].SetParent(rig.Parents[i] < 0 ? hero.transform : joints[rig.Parents[i]], false);
        var skin = new U.SkinnedMeshRenderer { sharedMesh = new U.Mesh { Shapes = rig.Morphs.Reverse().ToList() } };
        hero.Components.Add(skin);
        var sword = new U.Transform();
        hero.Hold("rightHand", sword);

        Action frame = hero.Message("Update") + link.Message("Update") + hero.Message("LateUpdate");
        Matrix4x4 travelled = Matrix4x4.Identity, place;
        character.Set("speed", 2);
        character.Set("mood", 1);
        for (int i = 0; i < 50; i++)
        {
            frame();
            RootMotion motion = character.RootMotion;
            travelled = Matrix4x4.CreateRotationY(motion.Turn) * Matrix4x4.CreateTranslation(motion.Translation) * travelled;
        }
        Expect(Math.Abs(travelled.M41) > 0.01 && Math.Abs(travelled.M31) > 0.03, "the hips sway enough for a wrong sign to show");
        Expect(AreClose(hero.transform.World, flip * travelled * flip), "root motion");
        Matrix4x4[] pose = character.ModelPose.ToArray();
        for (int i = 0; i < joints.Length; i++) Expect(AreClose(joints[i].World, flip * pose[i] * travelled * flip), joints[i].name);
        Expect(character.TryPlaceWeapon("rightHand", out place) && AreClose(sword.World, flip * place * travelled * flip), "the sword");
        float[] weights = character.MorphWeights.ToArray();
        Expect(weights.Max() > 0.1 && Enumerable.Reverse(weights).Select(weight => weight * 100).SequenceEqual(skin.Weights.Take(weights.Length)), "blend shapes");

        Vector3 target = joints[rig.FindJoint("mixamorig:LeftArm")].World.Translation + new Vector3(0.1f, -0.2f, 0.25f);
        hero.Reach("reach", U.Vector3.Of(target));
        hero.followsRootMotion = false;
        hero.Message("LateUpdate")();
        Expect(Vector3.Distance(joints[rig.FindJoint("mixamorig:LeftHand")].World.Translation, target) < 1e-3, "the hand reaches");

        Func<string, U.Transform> joint = name => joints[rig.FindJoint("mixamorig:" + name)];
        var turn = new U.Quaternion(0.1f, 0.7f, -0.1f, 0.7f);
        foreach (float height in new[] { -5f, 5f })
        {
            hero.Reach("reach", U.Vector3.Of(target), 1, U.Vector3.Of(target + height * Vector3.UnitY), turn);
            hero.Message("LateUpdate")();
            float rise = joint("LeftForeArm").World.M42 - (joint("LeftArm").World.M42 + target.Y) / 2;
            Expect(rise * height > 0.4, "the elbow points at the pole");
            Expect(Math.Abs(Quaternion.Dot(joint("LeftHand").rotation.Value, turn.Value)) > 0.9999, "the hand turns");
        }

        character.Set("speed", 0);
        for (int i = 0; i < 128; i++) frame();
        foreach (float side in new[] { -1f, 1f })
        {
            Expect(hero.LookAt(hero.transform.TransformPoint(new U.Vector3(30 * side, 1.6f, mirror == Mirror.X ? 30 : -30))), "it has a look-at");
            hero.Message("LateUpdate")();
            U.Vector3 gaze = hero.transform.InverseTransformDirection(joint("Head").rotation * new U.Vector3(0, 0, mirror == Mirror.X ? 1 : -1));
            Expect(Math.Abs(gaze.x - 0.707 * side) < 0.02, "the head faces the point");
        }

        float ankle = joint("LeftFoot").World.M42;
        var slope = new Plane(Vector3.Normalize(new Vector3(0.3f, 1, 0.2f)), -0.05f);
        U.Physics.Colliders.Add(new U.Collider { transform = hero.transform, Plane = new Plane(Vector3.UnitY, -0.4f) });
        U.Physics.Colliders.Add(new U.Collider { transform = new U.Transform(), Plane = slope });
        for (int i = 0; i < 64; i++) frame();
        foreach (string foot in new[] { "LeftFoot", "RightFoot" })
            Expect(Math.Abs(Plane.DotCoordinate(slope, joint(foot).World.Translation) - ankle) < 3e-3, foot + " stands on the slope");

        for (int i = 0; i < 200; i++) frame();
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < 200; i++) frame();
        Expect(GC.GetAllocatedBytesForCurrentThread() == before, "a frame allocates nothing");

        U.Physics.Colliders.Clear();
        link.Message("OnDisable")();
        frame();
        Expect(hero.Character == null, "it stops with its link");
        link.Message("OnEnable")();
        frame();
        Expect(hero.Character != null, "and starts again with it");
        link.Message("OnDisable")();
        hero.Message("OnDisable")();
    }
}
